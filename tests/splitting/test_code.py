import pytest

import splitter
from splitter.document.model import Document
from splitter.splitting.methods import syntax
from tests.splitting.support import split_document

# NAME is replaced. Each has a comment, a blank line inside, and a decorator if the language has them.
DEFINITIONS = {
    "python": "# 说明 🙂\n@cached\ndef NAME():\n    a = 1\n\n    return a",
    "javascript": "/** 说明 */\nexport function NAME() {\n  let a = 1;\n\n  return a;\n}",
    "typescript": "// 说明\n@Component()\nclass NAME {\n  a: number;\n\n  b: string;\n}",
    "tsx": "// 说明\nconst NAME = () => {\n  let a = 1;\n\n  return <b>{a}</b>;\n};",
    "java": "/** 说明 */\n@Entity\nclass NAME {\n  int a;\n\n  int b;\n}",
    "go": "// 说明\n// more\nfunc NAME() int {\n\ta := 1\n\n\treturn a\n}",
    "rust": "/// 说明\n#[inline]\nfn NAME() -> i32 {\n    let a = 1;\n\n    a\n}",
    "c": "/* 说明 */\nstatic int\nNAME(void)\n{\n  int a = 1;\n\n  return a;\n}",
    "cpp": "// 说明\ntemplate <class T>\nstruct NAME {\n  T a;\n\n  T b;\n};",
    "ruby": "# 说明\ndef NAME\n  a = 1\n\n  a\nend",
}
CLASSES = {
    "python": ("class Shop:", "    # Note\n    @cached\n    def NAME(self):\n        a = 1\n\n        return a", ""),
    "java": ("class Shop {", "  // Note\n  @Test\n  int NAME() {\n    int a = 1;\n\n    return a;\n  }", "\n}"),
    "typescript": ("class Shop {", "  // Note\n  @Get()\n  NAME() {\n    let a = 1;\n\n    return a;\n  }", "\n}"),
    "rust": ("impl Shop {", "    /// Note\n    #[inline]\n    fn NAME() {\n        a();\n\n        b();\n    }", "\n}"),
    "cpp": ("namespace shop {", "// Note\nint NAME() {\n  int a = 1;\n\n  return a;\n}", "\n}"),
}


def split(text, language, max_size):
    return split_document(Document(text, "code", language=language), "auto", max_size=max_size)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("language", DEFINITIONS)
def test_as_many_whole_definitions_as_fit(language, gap):
    parts = [DEFINITIONS[language].replace("NAME", name) for name in ("f1", "f2", "f3")]
    for spare in (0, len(parts[0]) - 1):
        result = split(gap.join(parts), language, len(gap.join(parts[:2])) + spare)
        assert [chunk.text for chunk in result.chunks] == [gap.join(parts[:2]), parts[2]]
    assert bool(result.warnings) == (language not in syntax.GRAMMARS)


@pytest.mark.parametrize("language", CLASSES)
def test_a_large_class_is_cut_between_its_methods(language):
    opening, method, closing = CLASSES[language]
    first, second, third = (method.replace("NAME", name) for name in ("f1", "f2", "f3"))
    parts = [f"{opening}\n{first}", second, third + closing]
    assert [chunk.text for chunk in split("\n\n".join(parts), language, len(method) * 7 // 4).chunks] == parts


def test_a_comment_at_the_end_of_a_line_belongs_to_that_line():
    chunks = split("a = 1  # one\nb = 2  # two\nc = 3", "python", 20).chunks
    assert [chunk.text for chunk in chunks] == ["a = 1  # one", "b = 2  # two\nc = 3"]


def test_a_missing_grammar_gives_a_warning(monkeypatch):
    monkeypatch.setitem(syntax.GRAMMARS, "zig", ("tree_sitter_not_installed", "language"))
    [warning] = split("const a = 1;", "zig", 100).warnings
    assert warning["code"] == "no_grammar" and "`code` extra" in warning["message"]


def test_an_unknown_language_gives_a_warning():
    assert "language is not known" in splitter.split_text("a = 1", "code").warnings[0]["message"]
