from tests.readers.pdf.making import document, text

COVER = text("Open this file in another program.")


def messages(**options):
    return [(warning["code"], warning["message"]) for warning in document(COVER, **options).warnings]


def test_the_files_of_a_portfolio_are_named():
    [(code, message)] = messages(catalog="/Collection<<>>/Names<</EmbeddedFiles<</Names[(a)<</F(lease.pdf)>>]>>>>")
    assert code == "content_left_out" and "'lease.pdf'" in message


def test_an_xfa_form_gets_a_warning_and_logs_nothing(caplog):
    [(code, message)] = messages(catalog="/NeedsRendering true/AcroForm<</Fields[]/XFA 6 0 R>>")
    assert code == "content_left_out" and "XFA" in message and not caplog.records


def test_a_plain_file_gets_none():
    assert messages() == []
