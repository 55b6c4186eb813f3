import pytest

from splitter.splitting.boundaries.sentences import last_sentence_end


# A bar marks each end of a sentence but the last.
@pytest.mark.parametrize(
    "marked",
    [
        "It rained.| We stayed in!| Did you?| No.",
        "Mr. Li met Prof. Ode and Dr. Who at St. Paul's.| They left.",
        "Take fruit, e.g. Pears, i.e. food.| See Fig. 2 and pp. 3-4.| I said no.| Go.",
        "It took 20 ms.| Ms. Ray timed it.",
        "J. R. Hartley joined the U.S. Navy at 9 a.m. on Monday.| He left the U.S.| The end.",
        "See Exhibit B.| Rent rises by x.| Roe v. Wade and E. coli differ.",
        "Acme Inc. sells nuts, bolts, etc. in bulk.| So does Bolt Ltd.| It is small.",
        "Pi is 3.14, see https://a.example/x.html?q=1 or v1.2.3.| Mail a.b@c.org.| Thanks.",
        'He said, "Go."| She said, “No.”| (Nobody went.)| *Really.*| Yes.[12]| So.',
        '"Stop!" she cried.| Well... maybe not...| Fine?!| Yes.',
        "1. Open the lid.|\n2. Pour.|\nArticle 3. Rent is due in 2020.|\nb. Pay.",
        "sales rose in 2017.| costs fell .| that is all",
        "A line\nwraps here.|\r\nNext.",
        "« Oui. »| Non.",
        "下雨了。|我们在家！|你呢？|他说：“好。”|（走了。）|真的？！|完",
        '他说"好。"|然后走了。|"再见。"|完',
        "价格是3.5元。|好吗?|好!|“行吗？”，他问。|１．总则",
        "雨です。|「行こう。」と言った。|はい．|終",
        "यह घर है।| वह आया॥| ठीक",
        "هل أنت هنا؟| نعم۔| Բարև։| ሰላም።| ပြီ။| end",
    ],
)
def test_sentence_ends(marked):
    text = marked.replace("|", "")
    parts, end = [], len(text)
    while cut := last_sentence_end(text, 0, end - 1):
        parts.append(text[cut:end])
        end = cut
    assert [text[:end], *reversed(parts)] == marked.split("|")
