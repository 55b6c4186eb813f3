"""The tree that `legal` finds. In a case, `>` marks each level below the first, and `#` a heading with no number."""

from string import ascii_lowercase

import pytest

import splitter

PROSE = "The tenant shall keep the house in good repair, and pay for whatever the tenant breaks"
PROSE_ZH = "承租人应当按照约定的方法使用房屋并且承担因使用不当而发生的全部维修费用"


def outline_of(text, **options):
    result = splitter.split_text(text, "legal", outline=True, **options)
    nodes = (">" * (node["level"] - 1) + (node["number"] or f"#{node['title']}") for node in result.outline)
    return " ".join(nodes), [warning["code"] for warning in result.warnings]


def filled(case, newline="\n\n"):
    """`|` ends a line. `~` stands for a sentence, and `^` for a Chinese one."""
    return case.replace("|", newline).replace("~", f"{PROSE}.").replace("^", f"{PROSE_ZH}。")


LETTERS = "|".join(f"({letter}) ~" for letter in "abcdefgh")
A_TO_H = " ".join(f">({letter})" for letter in "abcdefgh")

STYLES = {
    "letter i": (f"1. ~|{LETTERS}|(i) ~|(j) ~", f"1. {A_TO_H} >(i) >(j)"),
    "numeral i": (f"1. ~|{LETTERS}|(i) ~|(ii) ~", f"1. {A_TO_H} >>(i) >>(ii)"),
    "both": (f"1. ~|{LETTERS}|(i) ~|(ii) ~|(i) ~|(j) ~", f"1. {A_TO_H} >>(i) >>(ii) >(i) >(j)"),
    "roman, capitals, figures": (
        "I. Scope|A. Land|~|B. Houses|1. ~|2. ~|II. Rent|§ 1 Sum|(1) ~|(2) ~|§ 2 Day|~",
        "I. >A. >B. >>1. >>2. II. >§ 1 >>(1) >>(2) >§ 2",
    ),
    "a bill": (
        "PART 1|Rent|1. ~|2.—(1) It is due—|(a) in May, or|(b) in June.|"
        "(2) ~|(2A) ~|(3) ~|PART 2|Repair|3. ~|3A. ~|4. ~",
        "PART 1 >1. >2. >>(1) >>>(a) >>>(b) >>(2) >>(2A) >>(3) PART 2 >3. >3A. >4.",
    ),
    "an act with no stops": (
        "1 Rent|(1) ~|(2) ~|2 Repair|(1) ~|(a) walls,|(aa) doors,|(b) floors.|(2) ~|FIRST SCHEDULE|1 ~|2 ~",
        "1 >(1) >(2) 2 >(1) >>(a) >>(aa) >>(b) >(2) FIRST SCHEDULE >1 >2",
    ),
    "an American act": (
        "TITLE I—RENT|SEC. 101. SUM.|(a) IN GENERAL.—(1) ~|(2) It is—|(A) due; and|(B) paid—|(i) now; or|(ii) later.|"
        "(b) DAY.—~|TITLE II—REPAIR|SEC. 201. WALLS.|~",
        "TITLE I >SEC. 101 >>(a) >>>(1) >>>(2) >>>>(A) >>>>(B) >>>>>(i) >>>>>(ii) >>(b) TITLE II >SEC. 201",
    ),
    "sections over articles": (
        "CHAPTER I|Scope|Article 1|Aim|1. ~|2. ~|CHAPTER II|Rights|Section 1|Notice|Article 2|Form|~|Article 3|Day|~|"
        "Section 2|Access|Article 4|Keys|~|CHAPTER III|End|Article 5|Force|~",
        "CHAPTER I >Article 1 >>1. >>2. CHAPTER II >Section 1 >>Article 2 >>Article 3 >Section 2 >>Article 4 "
        "CHAPTER III >Article 5",
    ),
    "sections under articles": (
        "ARTICLE ONE|NAME|Section 1. ~|Section 2. ~|ARTICLE TWO|DUES|Section 1. ~",
        "ARTICLE ONE >Section 1 >Section 2 ARTICLE TWO >Section 1",
    ),
    "zeros": ("1.0 SCOPE|1.1 ~|2.0 RENT|2.1 ~|2.1.1 ~", "1.0 >1.1 2.0 >2.1 >>2.1.1"),
    "a clause inserted before the first": ("1. Terms|1.0.1 ~|1.0.2 ~|1.1 ~|1.2 ~", "1. >1.0.1 >1.0.2 >1.1 >1.2"),
    "clauses that all go on from one lead-in": (
        "1. The tenant may:|1.1 let the house.|1.2 paint the walls.|2. ~",
        "1. >1.1 >1.2 2.",
    ),
    "a level left out": ("1. Rent|1.1 ~|1.2.1 ~|2. Term|2.1.1 ~|2.1.2 ~", "1. >1.1 >1.2.1 2. >2.1.1 >2.1.2"),
    "two levels left out": ("1. Rent|1.1 ~|1.1.1.1 ~|1.2 ~", "1. >1.1 >>1.1.1.1 >1.2"),
    "a part with one paragraph": ("PART 1|RENT|1 ~|2 ~|PART 2|TERM|3 ~", "PART 1 >1 >2 PART 2 >3"),
    "closing provisions as a chapter's title": (
        "第一章|总则|第一条 ^|第二章|附则|第二条 ^",
        "第一章 >第一条 第二章 >第二条",
    ),
    "schedules named for items": (
        "1. ~|Schedule 2.1(a)|1. ~|2. ~|Schedule 2.1(b)|1. ~",
        "1. Schedule 2.1(a) >1. >2. Schedule 2.1(b) >1.",
    ),
    "a first item after a title in capitals": ("1. RENT (A) The Sum|~|(B) The Day|~|2. TERM", "1. >(A) >(B) 2."),
    "lower case clauses": (
        "1. Duties|1.1 The tenant shall:|1.1.1 pay the rent,|1.1.2 mend the roof, and|1.1.3 leave.|1.2 ~",
        "1. >1.1 >>1.1.1 >>1.1.2 >>1.1.3 >1.2",
    ),
    "clauses with no heads": ("1.1 ~|1.2 ~|2.1 ~|(a) ~|3.1 ~", "1.1 1.2 2.1 >(a) 3.1"),
    "a head that comes late": ("3.1 ~|3.2 ~|4. Repair|4.1 ~", "3.1 3.2 4. >4.1"),
    "a standard": (
        "前言|^|1 范围|^|2 术语和定义|2.1|租金 rent|^|2.2|押金 deposit|^|"
        "3 要求|3.1 概述|包括：|a) 墙面；|1) 内墙；|2) 外墙。|b) 地面。|"
        "附 录 A|（资料性）|示例|A.1 概述|^|A.2 流程|A.2.1 ^|附 录 B|B.1 概述|^",
        "1 2 >2.1 >2.2 3 >3.1 >>a) >>>1) >>>2) >>b) 附 录 A >A.1 >A.2 >>A.2.1 附 录 B >B.1",
    ),
    "a building code": ("1 总则|1.0.1 ^|1.0.2 应当：|1 ^|2 ^|2 术语|2.0.1 ^", "1 >1.0.1 >1.0.2 >>1 >>2 2 >2.0.1"),
    "Taiwan": (
        "第 一 章 總則|第 1 條|^|第 1-1 條|如下：|一、^|（一）^|（二）^|二、^|第 2 條|^|第 二 章 罰則|第 3 條|^",
        "第 一 章 >第 1 條 >第 1-1 條 >>一、 >>>（一） >>>（二） >>二、 >第 2 條 第 二 章 >第 3 條",
    ),
    "formal numerals": (
        "第壹節 通則|壹、目的|一、^|二、^|貳、範圍|^|第貳節 罰則|^",
        "第壹節 >壹、 >>一、 >>二、 >貳、 第貳節",
    ),
    "full width": ("第一条 租金|１、^|（１）^|①^|②^|（２）^|２、^", "第一条 >１、 >>（１） >>>① >>>② >>（２） >２、"),
    "hyphens": ("一、房屋|1－1 ^|1－2 ^|二、租金|2－1 ^", "一、 >1－1 >1－2 二、 >2－1"),
    "numbers that run through headings": (
        "一、总则|1.^|2.^|二、租金|（一）数额|3.^|（二）期限|4.^|5.^",
        "一、 >1. >2. 二、 >（一） >>3. >（二） >>4. >>5.",
    ),
    "articles under plain headings": (
        "一、总则|第一条 ^|第二条 ^|二、租金|第三条 ^",
        "一、 >第一条 >第二条 二、 >第三条",
    ),
    "parts that each count afresh": (
        "第一部分 协议书|一、概况|^|二、工期|^|第二部分 通用条款|1. 一般约定|1.1 ^|"
        "2. 发包人|2.1 ^|第三部分 专用条款|1. 一般约定|1.1 ^",
        "第一部分 >一、 >二、 第二部分 >1. >>1.1 >2. >>2.1 第三部分 >1. >>1.1",
    ),
    "an item that opens with an amount": ("第一条 期限|1.^|2.30日内付清。|3.^", "第一条 >1. >2. >3."),
    "letters with no stop": (
        "第一条 义务|Ａ 业主的义务|１．^|２．^|Ｂ 开发商的义务|１．^|第二条 ^",
        "第一条 >Ａ >>１． >>２． >Ｂ >>１． 第二条",
    ),
    "the parties' names": ("一、甲方义务|^|二、乙方义务|甲、乙双方另行约定。|三、其他|^", "一、 二、 三、"),
    "mistyped marks": ("1.1 ~|(A) ~|(b) ~|c) ~|1.2 ~", "1.1 >(A) >(b) >c) 1.2"),
    "a list in the style of its parent": (
        "1. Rent|~|2. Repair|The tenant mends:|1. the roof;|2. the walls.|3. Ending|~",
        "1. 2. >1. >2. 3.",
    ),
    "a list for each definition": (
        "1.1 Here:|Costs means:|(a) rent; and|(b) tax.|Works means:|(i) painting; and|(ii) mending.|1.2 ~",
        "1.1 >(a) >(b) >(i) >(ii) 1.2",
    ),
    "letters and numerals in a clause's number": (
        "I. Scope|I.A. Land|~|I.A.1. ~|I.A.2. ~|I.B. Houses|~|II. Rent|II.1. ~|II.1.a. ~|II.1.b. ~",
        "I. >I.A. >>I.A.1. >>I.A.2. >I.B. II. >II.1. >>II.1.a. >>II.1.b.",
    ),
    "items that repeat their clause": ("1.1 ~|1.1(a) ~|1.1(b) ~|1.2 ~", "1.1 >(a) >(b) 1.2"),
    "an annex's letter with no stop": ("1. ~|Annex A|A1. ~|A2. ~", "1. Annex A >A1. >A2."),
    "spaces inside numbers": (
        "第 十 一 条 ^|11. 1 数额|^|11. 2 期限|1. 5 名住户|2. ^|第 十 二 条 ^",
        "第 十 一 条 >11. 1 >11. 2 >>1. >>2. 第 十 二 条",
    ),
    "a ring for zero": ("第一○○條 ^|第一○一條 ^", "第一○○條 第一○一條"),
    "no space before an abbreviation": ("1.Use. ~|2.U.S. Rights. ~|3.Law. ~", "1. 2. 3."),
    "commas and colons for stops": ("FIRST: ~|1，^|2，^|SECOND: ~|A: ~|B: ~", "FIRST: >1， >2， SECOND:"),
    "other brackets": (
        "【第一條】^|﹙一﹚^|﹙二﹚^|附件（一）|【1】^|【2】^",
        "第一條 >﹙一﹚ >﹙二﹚ 附件（一） >【1】 >【2】",
    ),
    "boxes and a draft's brackets": ("第一条 方式|□1.^|☑2.^|[3.^]", "第一条 >1. >2. >3."),
    "blanks to fill in": ("第一条 按第＿种：|１．＿＿＿|２．＿＿＿|第二条 ^", "第一条 >１． >２． 第二条"),
    "a first item in its parent's line": (
        "第一条 1.^|2.^|第二条 租金 （一）^|（二）^|第三条 Claims (a) Third Parties. ~|(b) ~",
        "第一条 >1. >2. 第二条 >（一） >（二） 第三条 >(a) >(b)",
    ),
    "an article without its word": (
        "ARTICLE 1 RENT|1.1 ~|2. TERM|2.1 ~|ARTICLE 3 END|~",
        "ARTICLE 1 >1.1 2. >2.1 ARTICLE 3",
    ),
    "titles that open like references": (
        "第一条目的|^|第二条适用范围|^|附件1|§ 1 Rent|~|§ 2 oak's Fee|~|§ 3 End|~",
        "第一条 第二条 附件1 >§ 1 >§ 2 >§ 3",
    ),
    "one style, told apart by indentation": (
        "1. Keys|    1. It holds:|        1. ~|        2. ~|    2. ~|2. Rent|    1. ~|    2. ~|    3. ~|3. End|~",
        "1. >1. >>1. >>2. >2. 2. >1. >2. >3. 3.",
    ),
    "paragraphs that run through headings of their style": (
        "1. Scope|1. ~|2. ~|3. ~|2. Rent|4. ~|5. ~|3. Keys|6. ~|7. ~|4. End|8. ~|9. ~",
        "1. >1. >2. >3. 2. >4. >5. 3. >6. >7. 4. >8. >9.",
    ),
}

SURROUNDINGS = {
    "contents with a space before each page": (
        "CONTENTS|1. Rent 3|2. Term 4|Schedule|1. Plan 5|2. Keys 6|~|1. RENT|1.1 ~|2. TERM|2.1 ~",
        "1. >1.1 2. >2.1",
    ),
    "contents that a footer and an odd title break": (
        "CONTENTS|1. Rent|1.1 Sum|1.2 Day|~|1.3 Cash, Cheques,|2. Term|2.1 Start|2.2 End|~|"
        "1. Rent|1.1 Sum|~|1.2 Day|~|1.3 Cash, Cheques, Cards|~|2. Term|2.1 Start|~|2.2 End|~",
        "1. >1.1 >1.2 >1.3 2. >2.1 >2.2",
    ),
    "the contents' name over a later page": (
        "1. ~|Table of Contents|(a) Walls|(b) Doors|2. ~|(a) ~|(b) ~",
        "1. >(a) >(b) 2. >(a) >(b)",
    ),
    "contents in each chapter": (
        "Chapter 1 Rent|Contents|1.1 Sum|1.2 Day|1.1 Sum|~|1.2 Day|~",
        "Chapter 1 >1.1 >1.2",
    ),
    "an annex after the last page number": (
        "CONTENTS|Rent ....... 1|Term ....... 2|Schedule 1 - Plan|~|1. ~|2. ~",
        "1. 2.",
    ),
    "annexes of two kinds": ("1. ~|SCHEDULE 1|~|EXHIBIT A|1. ~", "1. SCHEDULE 1 EXHIBIT A >1."),
    "annexes in two languages": (
        "第一条 ^|附件一 清单|Annex 1 List|^|附件二 图纸|Annex 2 Plan|^",
        "第一条 附件一 附件二",
    ),
    "a long name among a notice's annexes": (f"一、^|附件：|1.{PROSE_ZH}\n（试行）|2.图纸|3.说明。", "一、"),
    "a filing's number after its legend": ("~|~|~|~|EXHIBIT 10|1. ~|2. ~", "#EXHIBIT 10 >1. >2."),
    "titles in capitals are no parties": ("(1) RENT|~|(2) TERM|~", "(1) (2)"),
    "recitals in a higher style": ("鉴于：|一、^|二、^|双方特订立本合同。|1. 定义|^|2. 价款|^", "一、 二、 1. 2."),
    "a list after a letter's close": ("1. ~|2. ~|Very truly yours,|Ann|Fees|(a) ~|(b) ~", "1. 2. (a) (b)"),
    "a list after the date": ("第一条 ^|某某局|2031年1月1日|解读|一、^|二、^", "第一条 一、 二、"),
    "footnotes that have marks": ("1. The Act1 and the Code² apply.|(a) ~|(b) ~|1 ~|2 ~|2. ~", "1. >(a) >(b) 2."),
    "a page number before a clause": ("1.1 ~|2 1.2 Day. ~|1.3 ~", "1.1 1.2 1.3"),
    "a number inside a line is no head of clauses": ("来源: 一、国家规范|1.1 ^|1.2 ^", "1.1 1.2"),
    "a wrapped citation": (f"1. {PROSE} under 48 C.F.R.\n227.7202 and the like.|2. ~", "1. 2."),
    "a list's last item": (f"1. It covers:|(a) {PROSE} and/or\n(b) the tax.|2. ~", "1. >(a) >(b) 2."),
    "an enumeration that starts a line": (f"1. {PROSE}, in two steps:\n(1) pay, and (2) leave.|2. ~", "1. 2."),
    "a reference in capitals": (f"1. {PROSE.upper()} UNDER\nSECTION 1. THE TENANT AGREES.|2. ~", "1. 2."),
    "a wrapped amendment": ("一、增\n加两条。内容\n如下：|第七条 ^|第八条 ^|二、^", "一、 二、"),
    "an amendment with no colon": (
        "1. Section 4 is replaced by the following.|4. Term. ~|4.1 ~|4.2 ~|2. ~|3. ~",
        "1. 2. 3.",
    ),
    "parties and recitals": (
        "LEASE|BETWEEN:|(1) Oak Ltd, of York; and|(2) Ash Ltd, of Hull.|WHEREAS:|(A) ~|(B) ~|1. Rent|1.1 ~",
        "(A) (B) 1. >1.1",
    ),
    "numbered recitals": ("Recitals|1. ~|2. ~|3. They agree as follows:|1. Rent|~|2. Term|~", "1. 2. 3. 1. 2."),
    "notes before the articles": ("说明|1．^|2．^|第一条 ^|1．^", "1． 2． 第一条 >1．"),
    "contents with pages": (
        "Contents|1. Rent\t2|2. Term\t3|Schedule 1 Plan\t4|~|1. Rent|~|2. Term|~|Schedule 1 Plan|~",
        "1. 2. Schedule 1",
    ),
    "contents with no pages": (
        "目录|第一章 总则|第二章 租金|第一节 数额|附则|第一章 总则|第一条 ^|第二章 租金|第一节 数额|第二条 ^",
        "第一章 >第一条 第二章 >第一节 >>第二条",
    ),
    "contents with no name, and pages on their own lines": (
        "ARTICLE I RENT|1|Section 1.1. Sum|1|Section 1.2. Day|2|ARTICLE II TERM|3|Section 2.1. Length|3|EXHIBITS|"
        "Exhibit A Plan|Exhibit B Keys|~|ARTICLE I RENT|Section 1.1. Sum. ~|Section 1.2. Day. ~|ARTICLE II TERM|"
        "Section 2.1. Length. ~",
        "ARTICLE I >Section 1.1 >Section 1.2 ARTICLE II >Section 2.1",
    ),
    "contents that name each heading": (
        "CHAPTER 1 RENT|" + "• A heading in the chapter|" * 15 + "CHAPTER 2 TERM|• Length|ANNEX A Plan|"
        "CHAPTER 1 RENT|1. ~|CHAPTER 2 TERM|2. ~|ANNEX A|~",
        "CHAPTER 1 >1. CHAPTER 2 >2. ANNEX A",
    ),
    "an annex that is only in the contents": (
        "Contents|1. Rent ..... 1|2. Term ..... 2|Schedules|Exhibit A Plan|~|1. Rent|1.1 ~|2. Term|2.1 ~",
        "1. >1.1 2. >2.1",
    ),
    "annexes listed in a clause": (
        "1. ~|2. These belong to the lease.|Exhibit A - Plan|Exhibit B - Keys|Exhibit C - Rules|3. ~",
        "1. 2. 3.",
    ),
    "one annex named in a clause": ("第一条 ^|附件一：清单|第二条 ^|附件一：清单|1. ^", "第一条 第二条 附件一 >1."),
    "parts listed in a clause": (
        "第一条 本合同包括：|第一部分 协议书|第二部分 通用条款|第二条 ^",
        "第一条 第二条",
    ),
    "annexes listed under a notice": ("一、^|二、^|附件：1.清单|2.图纸|3.说明|某某局", "一、 二、"),
    "an annex with no number": ("第一条 ^|第二条 ^|附件|标准|一、^|二、^", "第一条 第二条 #附件 标准 >一、 >二、"),
    "a list after the signatures": (
        "1.1 ~|1.2 ~|IN WITNESS WHEREOF they sign.|By: A. Smith|Services|1. ~|2. ~",
        "1.1 1.2 1. 2.",
    ),
    "an annex's label on each of its pages": (
        f"1. ~|EXHIBIT A|1. ~ {PROSE * 4}.|EXHIBIT A|2. ~ {PROSE * 4}.|Exhibit A|3. ~",
        "1. EXHIBIT A >1. >2. >3.",
    ),
    "a document that is itself an annex": ("附件2|某某办法|第一条 ^|第二条 ^", "#附件2 某某办法 >第一条 >第二条"),
    "a filing's number": ("EXHIBIT 10.4|LEASE|1. ~|2. ~", "1. 2."),
    "quoted articles": (
        "一、增加两条，内容如下：|第七条 ^|（一）^|（二）^|第八条 ^|"
        "二、将第九条修改为：“有下列情形的：|（一）^|（二）^”|三、^",
        "一、 二、 三、",
    ),
    "a quoted clause": (
        "1. ~|2. Section 3 is replaced with the following:|3. Term. ~|(a) ~|(b) ~|3. ~|4. ~",
        "1. 2. 3. 4.",
    ),
    "a version after an abbreviation": (
        "1. ~|Exhibit A|It is under the Lease, v. 1.1. A copy is kept.",
        "1. Exhibit A",
    ),
    "a list that is set in, with no colon": (
        f"1. {PROSE}, and the remedy is limited to|    (a) repair; or|    (b) a refund.|2. ~",
        "1. >(a) >(b) 2.",
    ),
    "a last item after an `or` on its own line": (
        f"1. It covers:|{' ' * 30}(a) walls;|{' ' * 30}or|{' ' * 30}(b) doors.|2. ~",
        "1. >(a) >(b) 2.",
    ),
    "an item with an enumeration in its own style": (
        f"1. {PROSE}:|(a) Care. The tenant will: (a) clean, and (b) air.|(b) Keys. ~",
        "1. >(a) >(b)",
    ),
    "a long quotation": (
        "1. ~|(1) After section 4 insert—|“PART 2A|" + "4A Fees|(1) ~|(2) ~|" * 30 + "(3) ~”|(2) ~|2. ~",
        "1. >(1) >(2) 2.",
    ),
    "single quotes": (
        "1. ~|(1) After section 4 insert—|‘4A The tenant’s ‘keys’|(1) ~|(2) ~’.|(2) ~|2. ~",
        "1. >(1) >(2) 2.",
    ),
    "an only schedule and the section that brings it in": (
        "1. ~|2. ~|SCHEDULE\tRegulation 2|1. ~|2. ~",
        "1. 2. #SCHEDULE Regulation 2 >1. >2.",
    ),
    "an amendment's own list": ("1. The lease is amended as follows:|(a) ~|(b) ~|2. ~", "1. >(a) >(b) 2."),
    "a law named in a title": ("1. Rent|~|2. Tax|Section 409A Compliance|~|3. Term|~", "1. 2. 3."),
    "pages, dates, addresses and footnotes": (
        "1 October 2031|1 High Street|1. Rent|1.1 ~|2|2 See the plan.|1.2 ~|- 3 -|2. Term|2.1 ~|A. Smith",
        "1. >1.1 >1.2 2. >2.1",
    ),
    "an enumeration in a sentence": ("1.1 The tenant shall: (a) pay; (b) mend; and (c) leave.|1.2 ~", "1.1 1.2"),
    "a wrapped enumeration": (
        f"1.1 {PROSE}, and shall: (a) pay;\n(b) mend the roof, for which a tenant has at most two\n(2) days.|1.2 ~",
        "1.1 1.2",
    ),
    "lost line breaks": (
        "1. RENT 1.1 Sum. ~ 1.2 Day. (a) ~|(b) pay; (c) mend;|(d) leave.|2. TERM|2.1 ~",
        "1. >1.1 >1.2 >>(a) >>(b) >>(c) >>(d) 2. >2.1",
    ),
    "a statute on one line": (
        "第一章 总则 第一条 ^第二条 ^第一条规定的除外。第三条 ^",
        "第一章 >第一条 >第二条 >第三条",
    ),
    "two languages": (
        "一、租金|1. Rent|（一）^|(a) ~|（二）^|(b) ~|二、期限|2. Term|^|~",
        "一、 >（一） >（二） 二、",
    ),
    "two languages in few words": ("1. Tax|1. 税|1.1 VAT|1.1 增值税|2. End|2. 终止", "1. >1.1 2."),
    "English first": ("Article 1 Rent|第一条 租金|1.1 ~|1.1 ^|1.2 ~|1.2 ^", "Article 1 >1.1 >1.2"),
}


@pytest.mark.parametrize("newline", ["\n\n", "\n", "\r\n"])
@pytest.mark.parametrize("name", STYLES | SURROUNDINGS)
def test_trees(name, newline):
    case, tree = (STYLES | SURROUNDINGS)[name]
    assert outline_of(filled(case, newline)) == (tree, [])


@pytest.mark.parametrize(
    ("case", "tree", "fault"),
    [
        ("1.1 ~|(a) ~|(c) ~|(d) ~", "1.1 >(a) >(c) >(d)", r"(c) at offset 186 follows (a)"),
        ("第一条 ^|第九条 ^|第三条 ^", "第一条 第九条 第三条", "第九条 at offset 42 follows 第一条"),
        ("1.1 ~|1.2 ~|1.2 ~|1.3 ~", "1.1 1.2 1.2 1.3", "1.2 at offset 186 follows 1.2"),
        ("1.1 ~|(a) ~|(a) ~|(b) ~", "1.1 >(a) >(a) >(b)", "(a) at offset 186 follows (a)"),
        ("1. Rent|1.1 ~|1.2 ~|1.1 ~", "1. >1.1 >1.2 >1.1", "1.1 at offset 195 follows 1.2"),
        (
            "A. ~|B. ~|NOW THEREFORE|1. Rent|1.1 ~|TERM|2.1 ~|3. End|3.1 ~",
            "A. B. 1. >1.1 2.1 3. >3.1",
            "3. at offset 400 follows 1.",
        ),
        ("1. ~|2. ~|40. ~|3. ~", "1. 2. 3.", "40. at offset 184 fits no sequence"),
    ],
)
def test_numbers_that_do_not_add_up_are_named(case, tree, fault):
    assert outline_of(filled(case)) == (tree, ["numbering"])
    assert fault in splitter.split_text(filled(case), "legal").warnings[0]["message"]


def test_a_text_with_no_provision_warns():
    assert outline_of("# Notes\n\nIt rained.", format="markdown") == ("#Notes", ["no_units"])


@pytest.mark.parametrize("beyond", [("aa", "bb", "cc"), ("aa", "ab", "ac", "ad")])
def test_letters_go_on_after_z(beyond):
    labels = [f"({letters})" for letters in (*ascii_lowercase, *beyond)]
    assert outline_of(filled("|".join(f"{label} ~" for label in labels))) == (" ".join(labels), [])


@pytest.mark.parametrize(("last", "tree"), [("2.", "1. 2."), ("3.", "1. 2. 3.")])
def test_a_provision_that_is_struck_out_counts_unless_another_has_its_number(last, tree):
    assert outline_of(f"1. {PROSE}.\n\n~~2. {PROSE}.~~\n\n{last} {PROSE}.") == (tree, [])


def test_articles_are_found_after_a_stretch_of_senseless_numbers():
    tree, warnings = outline_of(filled("Article 1 ~|" + "(i) ~|" * 200 + "Article 2 ~|(a) ~|(b) ~"))
    assert tree.endswith(" Article 2 >(a) >(b)") and warnings == ["numbering"]
