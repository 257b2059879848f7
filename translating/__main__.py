"""Extracts the texts, updates and compiles each catalogue, and says what is left to do."""

import sys

from playground.core.messages import in_english
from playground.core.text import quoted
from translating.catalogues import TRANSLATED, entries, forms, is_done, updated, write, write_keys
from translating.checks import faults
from translating.sources import DOMAINS


@in_english()
def main() -> int:
    wrong = 0
    for domain, extract in DOMAINS.items():
        template = extract()
        for code in TRANSLATED:
            catalogue = updated(code, domain, template)
            for message in filter(is_done, entries(catalogue)):
                for fault in faults(message, domain):
                    print(f"{code}/{domain}.po: {quoted(forms(message.id)[0])}: {fault}")
                    message.flags.add("fuzzy")  # a wrong placeholder would raise in the app
                    wrong += 1
            write(catalogue, code, domain)
            if domain == "program":
                write_keys(catalogue, code)
            done = sum(map(is_done, entries(catalogue)))
            print(f"{code}/{domain}.po: {done:,} of {len(catalogue):,} translated")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
