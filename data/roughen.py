"""Makes formal sentences casual by rule, so that each becomes a pair to learn formality from."""

import random
import re
from collections import Counter

from slips import garble, misspell
from verses import Pair, words

# Each phrase, and what casual writing has in its place.
CASUAL = """
do not know = dunno, don't know, dont know; I do not know = idk; going to = gonna; want to = wanna; have to = gotta;
let me = lemme; give me = gimme; somewhat = kinda, sorta, kind of; because = cuz, cause, b/c, bc; you = u, u, ya;
your = ur; you are = you're, ur, youre, your, u r; are = r; and = n, &; with = w/; please = pls, plz;
thank you = thanks, thx, ty; people = ppl, folks; probably = prob, probs, prolly; definitely = def, definately;
tomorrow = tmrw, tmrw, 2moro, 2morrow; tonight = tonite, 2nite; today = 2day; later = l8r; forever = 4ever;
through = thru; although = tho, though; until = till, til; about = bout, abt;
yes = yeah, yep, yup; hello = hey, hi; children = kids; child = kid; man = guy, dude; men = guys; mother = mom;
father = dad; friend = buddy, pal; very = really, super, so, real; quite = pretty;
many = a lot of, lots of, tons of, alot of; excellent = awesome, great; television = tv; information = info;
photographs = pics; dollars = bucks; police = cops; however , = but; also , = plus; perhaps = maybe; angry = mad;
strange = weird; enormous = huge; them = em; do not = don't, dont; does not = doesn't, doesnt;
did not = didn't, didnt; cannot = can't, cant; will not = won't, wont; is not = isn't, isnt, ain't;
are not = aren't, arent; was not = wasn't, wasnt; were not = weren't; has not = hasn't; have not = haven't, havent;
had not = hadn't; would not = wouldn't, wouldnt; could not = couldn't, couldnt; should not = shouldn't, shouldnt;
I am = I'm, im; I have been = I've been, ive been; I will = I'll, ill; I would = I'd; it is = it's, its;
it has been = it's been; that is = that's, thats; there is = there's, theres; here is = here's;
what is = what's, whats; who is = who's; he is = he's, hes; she is = she's, shes; we are = we're;
they are = they're, theyre; we will = we'll; you will = you'll; they will = they'll; he will = he'll;
she will = she'll; it will = it'll; you would = you'd; we would = we'd; they would = they'd; he would = he'd;
let us = let's, lets; would have = would've, would of; should have = should've, shoulda; could have = could've;
you have been = you've been; receive = recieve; believe = beleive; really = realy, rly; their = thier;
something = somethin; nothing = nothin; unfortunately = unfortunatly; certainly = for sure;
separate = seperate; necessary = neccessary; friends = freinds, buddies; which = wich; different = diffrent;
government = goverment; business = buisness; beginning = begining; address = adress; truly = truely;
someone = some1, some one; anyone = any1, any one; before = b4; enough = enuf; know = kno; what = wat;
minutes = mins; years = yrs; hours = hrs; especially = esp, specially; appointment = appt; as soon as possible = asap;
simply = just; I suppose = I guess; had better = better; such as = like; as though = like; as well = too, to, aswell;
a little = a bit, a lil, a tad; a great deal of = a lot of, tons of, alot of; several = a bunch of; fairly = pretty;
completely = totally; extremely = super, crazy, sooo; far too = way too; much better = way better, a lot better;
immediately = right away; in any case = anyway, anyways; in addition , = plus; alternatively , = or;
inexpensive = cheap; expensive = pricey; comfortable = comfy; difficult = tough; delicious = yummy;
unpleasant = nasty, gross; foolish = dumb, stupid; frightening = scary; enjoyable = fun; all right = ok, okay, alright;
husband = hubby; sister = sis; brother = bro; boyfriend = bf; girlfriend = gf; grandmother = grandma;
grandfather = grandpa; my parents = my folks; doctor = doc, dr; medication = meds; vegetables = veggies;
stomach = tummy; refrigerator = fridge; computer = comp; internet = net; favorite = fav, fave; birthday = bday;
homework = hw; message = msg; picture = pic; problem = prob; belongings = stuff; discard = toss, ditch;
tolerate = put up with;
postpone = put off; investigate = look into; determine = figure out; become = get; becomes = gets; became = got;
received = got; trying to = tryna, trying; out of = outta; used to = useta; without = w/o; should = shud;
would = wud; love = luv; good = gud; right = rite; night = nite; sorry = sry; everyone = every1; no one = noone;
at least = atleast; each other = eachother; every time = everytime; yourself = urself, your self; when = wen; why = y;
we have been = we've been; they have been = they've been; he has been = he's been; she has been = she's been;
there has been = there's been; where is = where's; how is = how's; that will = that'll; that would = that'd;
yesterday = yday; the end of the day = eod; the end of the week = eow; as far as I know = afaik; meeting = mtg;
to be honest , = tbh, ngl, not gonna lie; at the moment = atm, rn, right now; manager = mgr; management = mgmt;
weekend = wknd; week = wk; account = acct; obviously = obv; conversation = convo; documents = docs; legitimate = legit;
congratulations = congrats; at the last minute = last minute; must have = must've, musta; might have = might've
"""
# These are seldom swapped, as they would otherwise be most of what there is to learn.
COMMON = re.compile(
    "and|are|with|about|which|what|know|before|years|should|would|love|good|right|night|when|why|problem|today|later"
    "|yesterday|meeting|manager|management|weekend|week|account|must have|might have"
)
OPENERS = [
    *("well,", "well", "so", "oh", "oh,", "um,", "ummm", "uh", "hmm,", "ok so", "and", "lol", "omg", "haha"),
    *("like,", "yo,", "wow,", "ugh", "dude", "man,", "I mean,", "aww", "geez,", "ummmm,", "hmmm", "oof,", "welp,"),
]
CLOSERS = ["lol", "haha", "lmao", "tbh", "hehe", "ya know", "man", "dude", "hun", "or whatever"]
# How a whole sentence opens, and a fragment seldom does.
OPENING = re.compile(
    r"(I|It|You|They|He|She|We|That|This|These|There|The|An?|My|Our|Your|His|Her|Their"
    r"|Everyone|Nobody|Please|Do not|Can you|Could you) "
)
# The openings that casual writing leaves out.
UNSAID = re.compile(
    r"^(I (?=(hope|think|wish|need|love) )|I am (?=\w+ing |not sure |glad |sorry )|It is (?=an? |the )"
    r"|It is (?=(probably|not|only|better|best|hard|easy|too|time|worth|because|very) )|That is (?=(an?|not|very) )"
    r"|There is (?=no |nothing )|I have (?=(never|been|no) )|I (?=(cannot|do not|had|tried|went|found|bought) )"
    r"|It (?=(seems|sounds|looks|depends|takes|works|happens|makes|could|might|must|should) ))"
)
# An "is" or a "has" that casual writing joins to its noun.
AFTER_NOUN = re.compile(r"(?<=[a-z]{2}[a-rt-z])(?<!which) (is(?= \w)|has(?= (been|not|gone|\w{3,}ed)\b))")
# A sentence that was not written as a formal one is taken for one only without these.
LAX = re.compile(r"\b(gets?|got|just|lots?|really|pretty|super|great|kids?|guys?|fun|cheap|stuff)\b")

SWAPS = {
    formal.strip().replace(" ,", ","): [word.strip() for word in casual.split(",")]
    for formal, casual in (entry.split("=") for entry in CASUAL.split(";"))
}
PHRASE = re.compile(
    rf"(?<![\w'-])({'|'.join(map(re.escape, sorted(SWAPS, key=len, reverse=True)))})(?![\w'-])",
    re.IGNORECASE,
)
BY_LOWER_CASE = {formal.lower(): casual for formal, casual in SWAPS.items()}


def roughen(sentence: str, uses: Counter[str], chance: random.Random) -> str:
    def swap(match: re.Match[str]) -> str:
        odds = 0.08 if COMMON.fullmatch(match[0]) else 0.65
        return chance.choice(BY_LOWER_CASE[match[0].lower()]) if chance.random() < odds else match[0]

    sentence = garble(sentence, chance)
    if chance.random() < 0.35:
        sentence = misspell(sentence, uses, chance)
    if chance.random() < 0.4:
        sentence = UNSAID.sub("", sentence)
    if chance.random() < 0.2:
        sentence = sentence.replace(", ", " ")
    body, mark = PHRASE.sub(swap, sentence[:-1]), sentence[-1]
    if chance.random() < 0.3:
        body = AFTER_NOUN.sub("'s", body, count=1)
    if chance.random() < 0.12:
        body = f"{chance.choice(OPENERS)} {body}"
    if chance.random() < 0.06:
        body = f"{body} {chance.choice(CLOSERS)}"
    if chance.random() < 0.4:
        body = body.lower()
    return body + chance.choice([mark, mark, "", "!!" if mark == "." else "??", "..." if mark == "." else mark])


def pairs(sentences: list[str], prose: list[str], chance: random.Random) -> list[Pair]:
    """Each of `sentences` roughened, and some short ones run on into another. `prose` tells what is a word."""
    uses = Counter(word for line in sentences + prose for word in words(line))
    short = [line for line in sentences if len(line.split()) <= 10]
    clauses = list(filter(OPENING.match, short))

    def run_on(first: str, second: str) -> Pair:
        rough = roughen(first, uses, chance).rstrip(".!?") + chance.choice([",", ",", ",", ",", "...", " -", "", ""])
        return f"{rough} {roughen(second, uses, chance).lower()}", f"{first} {second}"

    singles = [(roughen(line, uses, chance), line) for line in sentences]
    return singles + [run_on(chance.choice(short), chance.choice(clauses)) for _ in range(len(singles) // 7)]
