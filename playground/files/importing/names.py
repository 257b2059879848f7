"""What a column's name suggests, in English, Spanish or Italian."""

import re
import unicodedata
from functools import lru_cache


def plain(text: str) -> str:
    """In lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=10_000)
def words(name: str) -> tuple[str, ...]:
    """Those of "PassengerId" are passenger and id. Units in brackets do not count."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=.)[(\[].*", " ", name)
    return tuple(re.findall(r"[^\W_]+|#", plain(spaced))) or ("",)


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A first or last word that makes an identifier, even if its values recur.
IDENTIFIERS = _set("id uuid guid rowid rownames identifier identificador identificativo")
# What is numbered. "Patient" and "patient no" are identifiers, also with several rows each.
SUBJECTS = _set(
    "case record sample subject patient participant respondent student customer caso muestra "
    "sujeto paciente alumno estudiante cliente campione soggetto paziente studente"
)
NUMBER = _set("# no nr num number code numero nro codigo codice")
# A last word that makes an identifier if its values hardly recur.
NUMBERINGS = _set(
    "index idx row key serial ticket zip zipcode postcode phone isbn name obs observation "
    "indice fila clave nombre dni matricula riga nome matricola"
).union(SUBJECTS, NUMBER)
REMARKS = _set(
    "remark remarks note notes comment comments description observaciones notas comentario "
    "comentarios descripcion osservazioni commento commenti descrizione annotazioni"
)
YEARS = _set("year yr ano anio anno")
DATES = _set("date day fecha dia data giorno")
# These count 1, 2, 3 … and are still what the other columns depend on.
# Amounts that may count 1, 2, 3 … or take a few values, and still neither name rows nor classes.
STEPS = _set(
    "time hour hours minute minutes second seconds days week month quarter period age step dose "
    "epoch iteration trial degree size count total temperature tiempo hora horas semana mes edad "
    "dosis tempo ora ore settimana mese eta"
).union(YEARS, DATES)
# Whole names of a target: of any task, and of classification.
TARGETS = _set(
    "y target response output outcome result objetivo respuesta salida resultado "
    "obiettivo risposta risultato esito"
)
OUTCOMES = _set("label labels diagnosis survived churn etiqueta diagnostico etichetta diagnosi")
CLASSES = OUTCOMES | _set(
    "class classes species cultivar variety clase especie variedad classe specie varieta"
)
# Last words of what a regression often predicts.
AMOUNTS = _set(
    "price sales sold salary wage demand charges profit revenue mpg medv yield "
    "precio ventas salario demanda prezzo vendite stipendio domanda"
)
MARKS = _set("quality grade rating score mark calidad nota calificacion qualita voto punteggio")
# Words that only hint at classes, and words for categories that describe a row and seldom are.
KINDS = CLASSES | _set(
    "target result died passed type category group kind status quality grade default "
    "tipo categoria grupo estado calidad gruppo stato qualita"
)
TRAITS = _set("sex gender race weekday fold split sexo genero sesso genere")
