import random

import pytest

from tests.splitting.support import texts_of

SUBJECTS = {
    "English": (["hens eggs coop feathers grain roost", "taxes income refund audit form deadline"], " ", ". "),
    "Chinese": (["母鸡 鸡蛋 鸡舍 羽毛 饲料 孵化", "税收 收入 退税 审计 申报 期限"], "", "。"),
}


@pytest.mark.parametrize("language", SUBJECTS)
def test_it_cuts_where_the_words_change_though_more_would_fit(language):
    vocabularies, space, stop = SUBJECTS[language]
    rng = random.Random(0)
    first, second = (
        "".join(space.join(rng.sample(words.split(), 4)).capitalize() + stop for _ in range(8))
        for words in vocabularies
    )
    size = len(first) * 3 // 2
    assert texts_of(first + second, "topic", max_size=size) == [first.strip(), second.strip()]
    assert texts_of(first + second, "sentence", max_size=size)[0] != first.strip()


def test_a_text_that_fits_is_one_chunk():
    assert texts_of("Hens lay. Hens peck. Tax is due. Tax is law.", "topic") == [
        "Hens lay. Hens peck. Tax is due. Tax is law."
    ]


def test_a_text_with_no_stops_is_cut_between_words():
    assert texts_of("hens lay eggs and cows give milk", "topic", max_size=18) == ["hens lay eggs and", "cows give milk"]
