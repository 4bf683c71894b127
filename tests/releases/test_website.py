"""Tests of the HTML dictionary in headless Chromium."""

import os
import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

import subcatdb
from tests.support.lexicons import build_lexicon, make_tagged_sentence
from tests.support.releases import FULL_OPTIONS, HTML_INJECTION, SENTENCE_WITH_MARKUP
from tests.support.tools import require_tool

CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1200,900"
)
PAGE_TIMEOUT_SECONDS = 20
POLL_INTERVAL_SECONDS = 0.02
BACK_NAVIGATION_COUNT = 12
RARE_PREPOSITIONS = "ab an aus bei durch für gegen in mit nach ohne seit um unter von zu außerhalb"
GENERATED_LEMMAS = [f"z{first}{second}en" for first in "bcdfghklmnp" for second in "bcdfghklmnp"]
VIEW_STATE_SCRIPT = """return [location.hash, scrollY, document.activeElement.textContent,
    [...document.querySelectorAll('details')].map(fold => fold.open),
    [...document.querySelectorAll('tbody a')].map(link => link.textContent)]"""


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = require_tool(shutil.which("chromium"), "chromium")
    service = webdriver.ChromeService(require_tool(shutil.which("chromedriver"), "chromedriver"))
    for flag in CHROMIUM_FLAGS.split():
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, service) as driver:
        yield driver


@pytest.fixture
def browser(chromium, get_release):
    chromium.get("about:blank")
    chromium.get((get_release(form="html", **FULL_OPTIONS) / "index.html").as_uri())
    wait_for_heading(chromium, FULL_OPTIONS["title"])
    yield chromium
    # The log records script errors and blocked or failed requests.
    assert chromium.get_log("browser") == []


@pytest.fixture(scope="module")
def large_site_path(tmp_path_factory):
    """A site with several pages of verbs, many frames of *warten*, and an alternation."""
    lemmas = "geben gabeln kommen kämpfen sein an|fangen fangen auf|warten freuen"
    sentences = [make_tagged_sentence(lemma, "n") for lemma in GENERATED_LEMMAS + lemmas.split()]
    sentences += [make_tagged_sentence("warten", "np:auf.acc", "n=er", "p:auf.acc=Bus")] * 60
    sentences += [
        make_tagged_sentence("warten", f"np:{word}", "n=er", f"p:{word}=Ort")
        for word in RARE_PREPOSITIONS.split()
    ]
    for noun in ("Glas", "Krug", "Teller", "Vase") * 5:
        sentences.append(make_tagged_sentence("zerbrechen", "na", "n=er", f"a={noun}"))
        sentences.append(make_tagged_sentence("zerbrechen", "n", f"n={noun}"))
    directory = tmp_path_factory.mktemp("website")
    source_path = build_lexicon(directory / "source.duckdb", default=sentences)
    site_path = directory / "my site"
    options = {"min_count": 1, "title": HTML_INJECTION, "sentences": True}
    subcatdb.export(site_path, source_path, form="html", **options)
    return site_path


@pytest.fixture
def large_site(chromium, large_site_path):
    chromium.get((large_site_path / "index.html").as_uri())
    wait_for_heading(chromium, HTML_INJECTION)
    yield chromium
    assert chromium.get_log("browser") == []


def get_texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
    return browser.execute_script(script, selector)


def wait_for_texts(browser, selector, expected):
    wait = WebDriverWait(
        browser, PAGE_TIMEOUT_SECONDS, POLL_INTERVAL_SECONDS, [StaleElementReferenceException]
    )
    wait.until(lambda _: get_texts(browser, selector) == expected)


def wait_for_heading(browser, heading):
    wait_for_texts(browser, "main h1", [heading])


def open_page(browser, fragment, expected_heading):
    browser.execute_script("location.hash = arguments[0]", fragment)
    wait_for_heading(browser, expected_heading)


def send_keys(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def click_link(browser, text):
    """Click the link that contains `text`, and wait for the page with that heading."""
    browser.find_element(By.PARTIAL_LINK_TEXT, text).click()
    wait_for_heading(browser, text)


@contextmanager
def serve_directory(directory):
    handler = partial(SimpleHTTPRequestHandler, directory=directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[POLL_INTERVAL_SECONDS], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_search_matches_alternative_spellings(browser):
    send_keys(browser, "/")
    for query, expected in [
        ("LÄ", ["lächeln", "anlächeln"]),
        ("laech", ["lächeln", "anlächeln"]),
        ("giess", ["gießen"]),
        ("xyz", []),
    ]:
        send_keys(browser, query)
        wait_for_texts(browser, "#matches [role=option] span", expected)
        send_keys(browser, Keys.ESCAPE)


def test_keyboard_navigates_between_entries(browser):
    send_keys(browser, "/", "lach")
    wait_for_texts(browser, "#matches span", ["lächeln", "anlächeln"])
    send_keys(browser, Keys.ARROW_DOWN, Keys.ENTER)
    wait_for_heading(browser, "anlächeln")
    assert "compositionality 0.75 0.50 to 0.90" in get_texts(browser, "main dd")
    assert get_texts(browser, ".analyses a") == ["lächeln"]
    send_keys(browser, Keys.TAB, Keys.TAB, Keys.ENTER)
    wait_for_heading(browser, "lächeln")
    browser.back()
    wait_for_heading(browser, "anlächeln")


def test_entry_bars_are_proportional_to_frame_shares(browser):
    open_page(browser, "#/verb/trinken", "trinken")
    assert get_texts(browser, ".frames .notation") == ["na", "n"]
    assert get_texts(browser, ".patterns .notation") == ["n a", "n"]
    assert get_texts(browser, ".patterns .frequency") == ["83.3%45", "16.7%9"]
    first_width, second_width = browser.execute_script(
        "return [...document.querySelectorAll('.frames .fill')]"
        ".map(bar => parseFloat(bar.style.width))"
    )
    assert first_width / second_width == pytest.approx(5, rel=0.01)


def test_corpus_text_and_url_are_not_parsed_as_html(browser):
    open_page(browser, "#/verb/trinken", "trinken")
    assert HTML_INJECTION in get_texts(browser, "dd span")
    open_page(browser, "#/verb/warten", "warten")
    assert get_texts(browser, ".example")[0].startswith(SENTENCE_WITH_MARKUP)
    assert get_texts(browser, ".example b")[0] == "warten"
    assert get_texts(browser, ".example cite")[0].startswith("news, news.txt, line ")
    open_page(browser, f"#/verb/{HTML_INJECTION.replace('/', '')}", "Not in this dictionary")
    assert get_texts(browser, "main img") == []
    assert browser.title.startswith("Not in this dictionary")


def test_frame_and_preposition_pages_link_to_verbs(browser):
    click_link(browser, "Frames")
    click_link(browser, "np:auf")
    assert get_texts(browser, "tbody td") == ["warten", "30", "96.8%", ""]
    click_link(browser, "Prepositions")
    click_link(browser, "auf + Akk.")
    click_link(browser, "warten")


def test_verb_table_filters_by_significance_and_sorts(browser):
    open_page(browser, "#/frame/na", "na")
    assert get_texts(browser, "tbody a") == ["trinken", "gießen", "anlächeln"]
    browser.find_element(By.CSS_SELECTOR, "[type=checkbox]").click()
    Select(browser.find_element(By.TAG_NAME, "select")).select_by_visible_text("share")
    assert get_texts(browser, "tbody a") == ["gießen", "anlächeln", "trinken", "warten"]


@pytest.mark.parametrize(
    ("route", "heading"),
    [("verb/warten", "warten"), ("patterns", "Patterns"), ("about", "About")],
)
def test_pages_fit_narrow_viewport_without_broken_labels(large_site, route, heading):
    viewport = {"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": True}
    large_site.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", viewport)
    try:
        open_page(large_site, f"#/{route}", heading)
        page_width, broken_labels, tooltip_count = large_site.execute_script(
            """document.querySelectorAll('details').forEach(fold => fold.open = true);
            return [document.documentElement.scrollWidth,
                [...document.querySelectorAll('.word')]
                    .filter(word => word.getClientRects().length > 1).map(word => word.textContent),
                document.querySelectorAll('main [title]').length]"""
        )
    finally:
        large_site.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert page_width <= viewport["width"]
    assert (broken_labels, tooltip_count) == ([], 0)


def test_search_finds_inflected_forms_and_phrases(large_site):
    for query, lemma in {
        **{"gab": "geben", "kam": "kommen", "war": "sein", "fängt an": "anfangen"},
        **{"warten auf": "warten", "anzufangen": "anfangen", "sich freuen": "freuen"},
    }.items():
        send_keys(large_site, "/", query, Keys.ENTER)
        wait_for_heading(large_site, lemma)


def test_back_restores_fold_focus_and_scroll_position(large_site):
    open_page(large_site, "#/verb/warten", "warten")
    large_site.find_element(By.XPATH, "//summary[contains(., 'more frames')]").click()
    links = "details .frames .notation"
    for link_index, frame in enumerate(get_texts(large_site, links)[-BACK_NAVIGATION_COUNT:]):
        link = large_site.find_elements(By.CSS_SELECTOR, links)[link_index - BACK_NAVIGATION_COUNT]
        large_site.execute_script("arguments[0].focus()", link)
        expected = large_site.execute_script(VIEW_STATE_SCRIPT)
        assert expected[1] > 0
        send_keys(large_site, Keys.ENTER)
        wait_for_heading(large_site, frame)
        large_site.back()
        wait_for_heading(large_site, "warten")
        assert large_site.execute_script(VIEW_STATE_SCRIPT) == expected


def test_address_keeps_sort_order_and_loaded_rows(large_site):
    open_page(large_site, "#/verbs", "Verbs")
    Select(large_site.find_element(By.TAG_NAME, "select")).select_by_visible_text("alphabet")
    assert len(get_texts(large_site, "tbody tr")) == 100
    large_site.find_element(By.TAG_NAME, "button").click()
    expected = large_site.execute_script(VIEW_STATE_SCRIPT)
    assert expected[0] == "#/verbs?sort=alphabet&all=false&rows=132"
    send_keys(large_site, Keys.ENTER)
    wait_for_heading(large_site, expected[2])
    large_site.back()
    wait_for_heading(large_site, "Verbs")
    assert large_site.execute_script(VIEW_STATE_SCRIPT) == expected
    large_site.refresh()
    wait_for_texts(large_site, "tbody a", expected[4])


def test_site_browses_by_pattern_alternation_particle_and_letter(large_site):
    for overview, key, expected in [
        ("Patterns", "n p:auf.acc", ["warten"]),
        ("Alternations", "causative", ["zerbrechen"]),
        ("Particles", "an", ["anfangen"]),
    ]:
        click_link(large_site, overview)
        large_site.find_element(By.XPATH, f"//main//a[span = '{key}']").click()
        wait_for_texts(large_site, "tbody a", expected)
    click_link(large_site, "Verbs")
    large_site.find_element(By.LINK_TEXT, "K").click()
    wait_for_texts(large_site, "tbody a", ["kämpfen", "kommen"])


def test_entry_has_every_preposition_and_example(large_site):
    open_page(large_site, "#/verb/warten", "warten")
    assert get_texts(large_site, ".conjugation")[0].startswith("wartet, wartete")
    assert len(get_texts(large_site, ".prepositions li")) == 18
    assert len(get_texts(large_site, ".distribution cite")) == len(
        get_texts(large_site, ".distribution li")
    )
    open_page(large_site, "#/about", "About")
    assert "default" not in get_texts(large_site, "main td")


def test_about_page_has_citation_licence_and_caveats(browser):
    click_link(browser, "About")
    assert get_texts(browser, ".citation")[0].startswith("Muster, Erika; A group: #1. Verben")
    link = browser.find_element(By.CSS_SELECTOR, "main [rel=license]")
    assert link.get_attribute("href") == "https://spdx.org/licenses/CC-BY-SA-4.0.html"
    assert "assigned by a program" in get_texts(browser, ".caveats li")[0]
    browser.find_element(By.CSS_SELECTOR, "button.copy").click()
    assert browser.execute_script("return getSelection().toString()").startswith("Muster")


def test_failed_load_can_be_retried(chromium, large_site_path, tmp_path):
    site_path = shutil.copytree(large_site_path, tmp_path / "site")
    chromium.get(f"{(site_path / 'index.html').as_uri()}#/verb/geben")
    wait_for_heading(chromium, "geben")
    data_path = (site_path / "data").rename(tmp_path / "data")
    # The previous verb must disappear before the next one has loaded.
    headings = chromium.execute_script(
        "location.hash = '#/verb/zppen'; return [...document.querySelectorAll('main h1')]"
    )
    assert headings == []
    wait_for_heading(chromium, "This page cannot be shown")
    data_path.rename(site_path / "data")
    chromium.find_element(By.CSS_SELECTOR, "button.retry").click()
    wait_for_heading(chromium, "zppen")
    assert len(chromium.get_log("browser")) == 1


def test_hosted_site_loads_data_on_demand(browser, large_site_path):
    with serve_directory(large_site_path.parent) as origin:
        site_url = f"{origin}/my%20site/"
        browser.get(f"{site_url}#/verb/zppen")
        wait_for_heading(browser, "zppen")
        requested_urls = browser.execute_script(
            "return performance.getEntriesByType('resource').map(entry => entry.name)"
        )
    assert all(url.startswith(site_url) for url in requested_urls)
    data_paths = [url.removeprefix(site_url) for url in requested_urls if "/data/" in url]
    assert data_paths == ["data/index.js", "data/entries-5.js"]
