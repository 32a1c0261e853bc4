"""Sentences in each bundled language, and binary files that hide them."""

import random

SENTENCES = {
    "da": [
        "Bageren på hjørnet åbner allerede klokken fem om morgenen.",
        "Vi købte tre rundstykker og gik ned til søen, selvom det blæste meget.",
    ],
    "de": [
        "Der Bäcker an der Ecke öffnet schon um 5 Uhr morgens.",
        "Am 3. Mai kaufte Frau Przybilla dort süße Brötchen für die ganze Straße.",
    ],
    "en": [
        "The baker on the corner opens at 5.30 every morning.",
        "Mrs. Przybilla doesn’t mind the queue, because the café is warm.",
    ],
    "es": [
        "El panadero de la esquina abre a las cinco de la mañana.",
        "Después compramos dos barras y fuimos caminando hasta el río.",
    ],
    "fi": [
        "Kulman leipomo avaa ovensa jo viideltä aamulla.",
        "Ostimme kolme sämpylää ja kävelimme järven rantaan, vaikka tuuli oli kylmä.",
    ],
    "fr": [
        "Le boulanger du coin ouvre dès cinq heures du matin.",
        "Ma sœur n’achète jamais qu’une baguette, même le dimanche.",
    ],
    "ga": [
        "Osclaíonn an báicéir ar an gcúinne a shiopa ag a cúig a chlog gach maidin.",
        "Cheannaíomar arán úr agus shiúlamar síos go dtí an abhainn.",
        "Tá mo dheirfiúr ina cónaí i nGaillimh ó bhí 2019 ann.",
        "Deir sí nach bhfuil cathair níos deise in iarthar na hÉireann.",
        "Bíonn an aimsir fliuch go minic, ach ní chuireann sé sin isteach uirthi.",
        "An mbeidh tú ag teacht linn ar an traein an tseachtain seo chugainn?",
    ],
    "it": [
        "Il fornaio all’angolo apre già alle cinque del mattino.",
        "Abbiamo comprato tre panini perché la città era ancora addormentata.",
    ],
    "no": [
        "Bakeren på hjørnet åpner allerede klokka fem om morgenen.",
        "Vi kjøpte tre rundstykker og gikk ned til sjøen, selv om det blåste mye.",
    ],
    "pt": [
        "O padeiro da esquina abre às cinco horas da manhã.",
        "Depois comprámos três pães e fomos a pé até à estação.",
    ],
    "sv": [
        "Bagaren på hörnet öppnar redan klockan fem på morgonen.",
        "Vi köpte tre bullar och gick ner till sjön, fast det blåste mycket.",
    ],
}
ENCODINGS = ("utf-8", "cp1252", "utf-16-le", "utf-16-be")


def hidden_in_noise(sentences, encoding="utf-8", seed=0):
    chance = random.Random(seed)
    pieces = [sentence.encode(encoding) for sentence in sentences]
    return b"".join(
        chance.randbytes(chance.randrange(2000)) + bytes(4) + piece + bytes(4) for piece in pieces
    )


SAMPLES = {
    "printable": lambda: [hidden_in_noise(SENTENCES["en"], encoding) for encoding in ENCODINGS]
}
