"""Varies the rude word of a pair whose rewrite drops it, so that rarer words and spellings are learned too."""

import random
import re

from verses import Pair, words

# Words that can stand in each other's place. Only those before the bar are replaced.
KINDS = """
idiot moron asshole jackass dumbass imbecile | dimwit nitwit halfwit twit dolt dunce cretin numbskull bonehead
  blockhead knucklehead meathead airhead birdbrain dipshit dickhead shithead fuckwit douchebag douche asshat
  wanker tosser pillock prat twat prick schmuck simpleton ignoramus buffoon dullard nincompoop dumbfuck arsehole
  scumbag dirtbag lowlife jerkoff dork doofus bozo gimp retard cocksucker motherfucker a**hole;
idiots morons assholes fools losers bastards cunts | dimwits nitwits halfwits twits dolts cretins numbskulls
  boneheads knuckleheads dipshits dickheads shitheads fuckwits douchebags asshats wankers tossers twats pricks
  schmucks simpletons buffoons imbeciles jackasses dumbasses arseholes scumbags lowlifes bozos retards fuckers
  motherfuckers jerks dummies nutjobs;
stupid idiotic moronic retarded | asinine brainless braindead boneheaded dimwitted halfwitted imbecilic cretinous
  witless stoopid stupidass dumbass dumb;
fucking fuckin | fuckn fuking fukin fckin fcking fkin fking fucken effing effin frigging friggin freakin fricking
  frickin goddamn goddamned motherfucking f***ing f**king f*cking f***in fuckking;
fuck | fuk fck fuq fuckk fuuuck fvck f*ck f**k f***;
shit | shyt sht shitt shiit shite sh*t s**t;
bullshit | horseshit bullcrap bollocks bullsh*t bs;
shitty | crappy shity shittyass;
bitch | biatch bitchh btch b*tch b**ch
"""
# A pair is copied once for each so many words of the kind, so that a large kind is covered too.
WORDS_PER_COPY = 20

OTHERS = {
    word: (common + rare).split()
    for common, rare in (kind.split("|") for kind in KINDS.split(";"))
    for word in common.split()
}


def vary(rude: str, word: str, chance: random.Random) -> str:
    other = chance.choice(OTHERS[word])
    article = "n " if other[0] in "aeiou" else " "
    rude = re.sub(rf"\b([Aa])n? (?={word}\b)", rf"\1{article}", rude)
    return re.sub(rf"\b{word}\b", other, rude)


def varied(pairs: list[Pair], chance: random.Random) -> list[Pair]:
    """Copies of the pairs that drop a listed word, with another of its kind in that word's place."""
    return [
        (vary(rude, word, chance), civil)
        for rude, civil in pairs
        for word in words(rude)
        if word in OTHERS and word not in words(civil)
        for _ in range(int(len(OTHERS[word]) / WORDS_PER_COPY + chance.random()))
    ]
