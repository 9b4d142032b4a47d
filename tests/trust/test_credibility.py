from datetime import date, timedelta

import pytest

from assistant.errors import LeadlineError
from assistant.run.state import RunState
from assistant.run.types import Source
from assistant.search.rating import Rater
from assistant.trust.authority import authority_of, read_ratings
from assistant.trust.rigour import rigour_of

AGENCY, BLOG = "http://agency.example.gov/p", "http://review.example/p"


def rate(url, text="The trial enrolled 4,000 participants.", age=0.5, question="Does it work?"):
    source = Source(title="", url=url, published=age and date.today() - timedelta(days=365 * age))
    return Rater(RunState("", question=question), {}, 0.3).rate(source, text)


def test_the_ends_of_the_scale():
    assert rate("https://www.nejm.org/doi/10.1056/x").score == pytest.approx(0.95, abs=0.03)
    assert rate("https://www.facebook.com/x", "It worked for me and my aunt.").set_aside
    assert rate("https://unknown.example/").score < rate("https://www.reuters.com/", "Shocking! It always works.").score


@pytest.mark.parametrize(
    "url",
    [
        "https://nature.com.news-today.example/",
        "https://nature.com@news.example/",
        "https://news.example/10.1038/nature.com",
        "https://www.mit.edu/~someone/",
        "https://en.wikipedia.org/wiki/User:Someone",
        "https://someone.github.io/",
        "https://gov.cn.example/",
    ],
)
def test_borrowed_authority_earns_nothing(url):
    assert (authority_of(url, {}).value or 0) < 0.45


def test_chinese_sites_and_wording():
    assert (
        authority_of("https://www.stats.gov.cn/x", {}).value > 0.9 > 0.3 > authority_of("https://weibo.com/x", {}).value
    )
    assert rigour_of("震惊！我邻居亲测，这个方法包治百病！！").value < 0.3
    assert rigour_of("根据国家统计局的数据，产量增长了3%。").value == 1


def test_age_matters_by_the_question():
    present, history = (rate(AGENCY, age=12, question=q).score for q in ("Who is mayor now?", "Who was mayor in 1850?"))
    assert present < 0.5 < 0.9 < history
    assert rate(AGENCY, age=None).recency.value is None


def test_the_users_ratings_win_and_a_bad_file_names_its_line():
    ratings = read_ratings("My list\nScore;Site\n0,1;https://www.Nature.com/\n".encode("utf-16"))
    assert authority_of("https://news.nature.com/a", ratings).value == 0.1
    with pytest.raises(LeadlineError, match="Line 2"):
        read_ratings(b"a.example,0.5\nb.example,7\n")
