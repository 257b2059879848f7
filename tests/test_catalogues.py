"""Each language has every text, as it is now written, with the same placeholders and markup."""

from functools import cache

import pytest
from babel.messages import Message

from playground.core.messages import LANGUAGES, catalogue_of, language_of
from playground.lessons.glossary import glossary_in, term_id
from tests.pseudo_locale import marked_messages
from translating import catalogues
from translating.catalogues import TRANSLATED, entries, forms, is_done
from translating.checks import faults
from translating.sources import DOMAINS, course

read, course = cache(catalogues.read), cache(course)
each_language = pytest.mark.parametrize("code", TRANSLATED)
each_domain = pytest.mark.parametrize("domain", DOMAINS)


@each_language
def test_the_catalogues_are_current(code):
    """If not, run ./run.sh translate."""
    listed = {text for message in entries(read(code, "program")) for text in forms(message.id)}
    assert listed == marked_messages()
    have, want = ([(m.context, m.id) for m in entries(c)] for c in (read(code, "course"), course()))
    assert have == want


@each_language
@each_domain
def test_a_catalogue_is_complete(code, domain):
    assert [each.id for each in entries(read(code, domain)) if not is_done(each)] == []


@each_language
@each_domain
def test_a_catalogue_is_compiled_and_keeps_placeholders_and_markup(code, domain):
    compiled = catalogue_of(code, domain)
    for message in filter(is_done, entries(read(code, domain))):
        assert list(faults(message, domain)) == [], message.id
        if message.pluralizable:
            found = tuple(compiled.ngettext(*message.id, count) for count in (1, 2))
        elif message.context:
            found = (compiled.pgettext(message.context, message.id),)
        else:
            found = (compiled.gettext(message.id),)
        assert found == forms(message.string)


@each_language
def test_each_form_stands_for_one_term_in_every_language(code):
    owners = [(form, id) for id, term in glossary_in(code).items() for form in set(term.forms)]
    assert [(form, id, term_id(form)) for form, id in owners if term_id(form) != id] == []


@pytest.mark.parametrize(
    ("domain", "english", "right", "wrong"),
    [
        ("program", "{count:,} of {name}", "{name}: {count:,}", "{count} de {name}"),
        ("program", "{name}", "{name}", "{name"),
        ("program", "&Open", "&Abrir", "Abrir"),
        ("program", "not with %s", "no con %s", "no con"),
        ("program", "Use --force.", "Usa --force.", "Usa --forzar."),
        ("course", "{test_error lam=0.1}", "Es {test_error lam=0.1}", "{test_error lam=0,1}"),
        ("course", r"$0.5 \text{bias}$", r"$0,5 \text{sesgo}$", r"$0,6 \text{sesgo}$"),
        ("course", "[[noise]]", "[[ruido|noise]]", "[[ruido|truth]]"),
        ("course", "[[noise]]", "[[ruido|noise]]", "[[noise]]"),
        ("course", "**Drag** it", "**Arrástralo**", "**Arrástralo*"),
        ("course", "- One\n- Two", "- Uno\n- Dos", "- Uno y dos"),
    ],
)
def test_each_check_tells_wrong_from_right(domain, english, right, wrong):
    assert not list(faults(Message(english, right), domain))
    assert list(faults(Message(english, wrong), domain))


def test_a_locale_names_a_language():
    assert [language_of(code) for code in LANGUAGES] == list(LANGUAGES)
    assert [language_of(name) for name in ("es_MX.UTF-8", "IT-ch", "C", "")] == [
        "es",
        "it",
        "en",
        "en",
    ]
    assert (language_of("ca-ES", "es-ES", "en"), language_of("en-GB", "it")) == ("es", "en")
