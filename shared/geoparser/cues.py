"""Words that say what kind of name stands beside them. Model-labelled, from general knowledge."""

import re

from shared.geoparser.keys import key_of

_CLASSES = {
    "en": {
        "locative": "in near at from across throughout outside around towards toward into via",
        "article": "the a an his her their its this",
        "genitive": "of",
        "conjunction": "and or",
        "title": "mr mrs ms miss dr sir lord lady rev prof professor messrs president senator sen rep gov "
        "governor mayor judge justice sheriff chief officer sgt lt capt captain col colonel gen general "
        "major king queen prince princess duke earl marquis bishop pope councillor alderman coach secretary "
        "deputy detective attorney director spokesman spokeswoman commissioner councilman minister",
        "speech": "said says told added who wrote asked explained esq jr replied testified",
        "compass": "north south east west northern southern eastern western central northeast northwest "
        "southeast southwest downtown rural suburban upper lower greater",
        "settlement": "city town village borough port suburb capital township area residents resident native",
        "area": "county state province region district parish canton",
        "street": "street st road rd avenue ave drive lane boulevard blvd square place terrace highway way",
        "institution": "university college school high tech institute academy hospital church hotel bank "
        "company co inc ltd corp club united fc times post journal herald news tribune gazette press "
        "airlines airways railway group center centre hall house museum library stadium foundation "
        "association society",
        "authority": "police government council department fire officials authorities embassy",
        "landform": "river lake creek valley bay island islands mountain mountains mount coast sea hill park",
        "calendar": "january february march april may june july august september october november december "
        "monday tuesday wednesday thursday friday saturday sunday christmas easter",
    },
    "fr": {
        "locative": "a en dans pres vers depuis sur entre",
        "article": "le la les l un une son sa ses ce cette",
        "genitive": "de d du des",
        "conjunction": "et ou",
        "title": "m mm mme mlle mr monsieur madame mademoiselle dr docteur me sieur citoyen general colonel "
        "capitaine major lieutenant marechal amiral president ministre roi reine prince princesse duc "
        "duchesse comte comtesse baron marquis lord sir abbe pasteur professeur conseiller depute cardinal "
        "mgr veuve",
        "speech": "dit declare repond ajoute qui fils",
        "compass": "nord sud est ouest haute basse haut bas",
        "settlement": "ville village commune port capitale bourg gare environs",
        "area": "canton province departement district region comte royaume etat",
        "street": "rue avenue boulevard place quai chemin faubourg route",
        "institution": "hotel cafe banque societe compagnie cie maison theatre ecole universite journal "
        "gazette tribune club fc eglise salle musee",
        "authority": "police gouvernement conseil tribunal cour chambre",
        "landform": "lac mont ile iles vallee val mer golfe col fleuve riviere",
        "calendar": "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre "
        "lundi mardi mercredi jeudi vendredi samedi dimanche noel paques",
    },
    "de": {
        "locative": "in nach bei bey aus zu ueber uber gegen unweit zwischen",
        "article": "der die das den dem des ein eine einer eines einem einen im am vom zum zur seine ihre",
        "genitive": "von",
        "conjunction": "und oder",
        "title": "herr herrn hr hrn frau fraulein dr prof professor general oberst major hauptmann marschall "
        "admiral prasident minister konig konigin kaiser prinz furst herzog graf grafen baron lord sir "
        "burger bundesrat nationalrat pfarrer direktor kanzler",
        "speech": "sagte sagt erklarte meinte",
        "compass": "nord sud ost west nordlich sudlich ostlich westlich",
        "settlement": "stadt dorf gemeinde hafen hauptstadt festung gegend",
        "area": "kanton kantons canton cantons provinz bezirk kreis landkreis region konigreich",
        "street": "strasse gasse platz weg allee",
        "institution": "hotel bank gesellschaft ag gmbh firma theater schule universitat zeitung verein fc",
        "authority": "polizei regierung rat rath gericht",
        "landform": "see berg insel tal thal meer fluss",
        "calendar": "januar februar marz april mai juni juli august september oktober november dezember jan "
        "febr sept okt nov dez montag dienstag mittwoch donnerstag freitag samstag sonntag",
    },
    "it": {
        "locative": "a ad in da presso verso tra fra nel nella nell negli",
        "article": "il lo la i gli le l un una uno suo sua",
        "genitive": "di d del della dell dello dei degli",
        "conjunction": "e ed o",
        "title": "signor signore signora sig dott dottor prof professor on onorevole don monsignor generale "
        "presidente ministro senatore sindaco re regina principe duca conte papa cardinale doge premier",
        "speech": "ha disse dice dichiara afferma",
        "compass": "nord sud est ovest alto alta basso bassa",
        "settlement": "citta paese comune porto capitale borgo aeroporto",
        "area": "provincia regione cantone canton distretto stato regno",
        "street": "via viale piazza corso calle campo largo",
        "institution": "hotel banca societa teatro scuola universita corriere gazzetta chiesa palazzo museo",
        "authority": "polizia governo consiglio tribunale procura",
        "landform": "lago monte isola isole valle val mare golfo fiume",
        "calendar": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre "
        "dicembre lunedi martedi mercoledi giovedi venerdi sabato domenica natale pasqua",
    },
}

# For each language, the class of each cue word by its key.
CUES = {
    lang: {key_of(word): cue for cue, words in classes.items() for word in words.split()}
    for lang, classes in _CLASSES.items()
}

_WORDS = re.compile(r"\w+")
_SAMPLE = 1000  # characters


def guess_language(text: str) -> str:
    """The language with the most cue words, English in a tie: enough to choose which cues to read."""
    keys = [key_of(word) for word in _WORDS.findall(text, 0, _SAMPLE)]
    return max(CUES, key=lambda lang: sum(key in CUES[lang] for key in keys))
