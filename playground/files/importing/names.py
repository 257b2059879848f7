"""What a column's name suggests, in English, Spanish or Italian."""

import re
import unicodedata


def plain(text: str) -> str:
    """In lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def words(name: str) -> list[str]:
    """Those of "PassengerId" are passenger and id. Units in brackets do not count."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=.)[(\[].*", " ", name)
    return re.findall(r"[^\W_]+|#", plain(spaced)) or [""]


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A first or last word that makes an identifier, even if its values recur.
IDENTIFIERS = _set("id uuid guid rowid rownames identifier identificador identificativo")
# A last word that makes one if its values hardly recur.
NUMBERINGS = _set(
    "# no nr num number index idx row key code serial ticket zip zipcode postcode phone isbn name "
    "obs observation case record sample subject patient participant respondent student customer "
    "numero nro indice fila codigo clave nombre caso muestra sujeto paciente alumno estudiante "
    "cliente dni matricula riga codice nome campione soggetto paziente studente matricola"
)
REMARKS = _set(
    "remark remarks note notes comment comments description observaciones notas comentario "
    "comentarios descripcion osservazioni commento commenti descrizione annotazioni"
)
YEARS = _set("year yr ano anio anno")
DATES = _set("date day fecha dia data giorno")
# These count 1, 2, 3 … and are still what the other columns depend on.
_COUNTS = _set(
    "x t n k time hour hours minute minutes second seconds days week month quarter period age step "
    "epoch iteration trial degree size tiempo hora horas semana mes edad tempo ora ore settimana "
    "mese eta"
)
STEPS = YEARS | DATES | _COUNTS
# Whole names of a target: of any task, of classification, and of regression.
TARGETS = _set("y target response output outcome objetivo respuesta salida obiettivo risposta")
CLASSES = _set(
    "class classes label labels species diagnosis survived churn cultivar variety "
    "clase etiqueta especie diagnostico variedad classe etichetta specie diagnosi varieta"
)
AMOUNTS = _set(
    "price sales salary wage demand charges mpg medv yield score "
    "precio ventas salario demanda prezzo vendite stipendio domanda"
)
# Words that only hint at classes, and words for categories that describe a row and seldom are.
KINDS = CLASSES | _set(
    "target type category group kind result status quality grade default "
    "tipo categoria grupo resultado estado calidad gruppo risultato esito stato qualita"
)
TRAITS = _set("sex gender month weekday day fold split sexo genero mes sesso genere mese")
