import pytest

from tests.readers.samples import document

FRACTION = "<mfrac><mn>1</mn><mn>4</mn></mfrac>"
QUARTER = (
    f'<math><semantics>{FRACTION}<annotation encoding="application/x-tex">\\frac14</annotation></semantics></math>'
)
DRAWN = (
    '<span class="mfrac"><span class="vlist"><span>4</span><span class="frac-line"></span><span>1</span></span></span>'
)


@pytest.mark.parametrize(
    ("mathml", "expected"),
    [
        (f"<mn>2</mn>\n{FRACTION}<mi>x</mi>", "2 1/4 x"),
        ("<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2.5</mn></mfrac><mo>=</mo><mn>1</mn>", "(a+b)/2.5=1"),
        ("<msup><mn>10</mn><mrow><mo>-</mo><mn>3</mn></mrow></msup><mn>5</mn>", "10^(-3) 5"),
        (f"<msup>{FRACTION}<mn>2</mn></msup>", "(1/4)^2"),
        ("<msqrt><mn>2</mn></msqrt><mo>+</mo><mroot><mn>8</mn><mn>3</mn></mroot>", "√2+8^(1/3)"),
        ("<munderover><mo>∑</mo><mn>1</mn><mi>n</mi></munderover><msub><mi>x</mi><mi>i</mi></msub>", "∑_1^n x_i"),
        ("<mfenced><mn>1</mn><mn>2</mn></mfenced><mphantom><mn>0</mn></mphantom>", "(1,2)"),
        ('<mfrac linethickness="0px"><mn>5</mn><mn>2</mn></mfrac>', "5; 2"),
        ("<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>4</mtd></mtr></mtable>", "1 2; 3 4"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>", "_6^14 C"),
        ("<apply><plus/><cn>1</cn><cn>2</cn></apply>", "plus 1 2"),
    ],
)
def test_mathml_reads_as_one_line(mathml, expected):
    assert document(f"<math>{mathml}</math>", "a.html").text == expected


@pytest.mark.parametrize(
    "markup",
    [
        QUARTER,
        "<m:math><m:mfrac><m:mn>1</m:mn><m:mn>4</m:mn></m:mfrac></m:math>",
        f'<span class="katex"><span class="katex-mathml">{QUARTER}</span><i class="katex-html">{DRAWN}</i></span>',
        f'<span class="katex"><span class="katex-html">{DRAWN}</span></span>',
        f"<mjx-container><mjx-math>41</mjx-math><mjx-assistive-mml>{QUARTER}</mjx-assistive-mml></mjx-container>",
        f'<b class="MathJax_Preview">14</b><b class="MathJax">14{QUARTER}</b><script type="math/tex">x</script>',
        '<span class="MathJax">14</span><script type="math/tex">1/4</script>',
        f'<span class="mwe-math-element"><span style="display: none">{QUARTER}</span><img alt="14"></span>',
        '<img class="latex" alt="1/4">',
        '<span class="katex">1/4</span>',
        '<span role="presentation" data-formula="1/4"><svg></svg></span>',
    ],
)
def test_a_formula_is_read_once_and_kept_whole(markup):
    found = document(f"<li>Take  2{markup}.", "a.html")
    assert (found.text, found.warnings) == ("• Take 2 1/4.", [])
    assert [found.text[start:end] for start, end in found.unbreakable] == ["1/4"]


def test_a_formula_that_is_only_drawn_gives_a_warning():
    found = document("Take <mjx-container><svg><path/></svg></mjx-container>", "a.html")
    assert [warning["code"] for warning in found.warnings] == ["content_left_out"]


def test_an_article_that_is_only_named_for_its_formulas_is_read_whole():
    assert document(f'<div class="katex">Take {QUARTER} of it.</div>', "a.html").text == "Take 1/4 of it."
