"""The field's words, each in a sentence. The window shows one wherever its word is pointed at."""

import functools
import re

TERMS = {
    "legion": "A legion is one of your soldiers. It steps one cell a turn, or stays.",
    "warband": "A warband is a raider. It heads for the cities, and runs from legions.",
    "pillage": "Pillage is what the warbands take in each turn. The legions try to keep it low.",
    "sortie": "A sortie is a step out of a city, usually to strike a warband at its gates.",
    "rout": "In Battle, two legions rout one enemy. It misses two turns, and returns at its camp.",
    "garrison": "A garrison is a legion that stands in a city. No warband can enter while it does.",
    "province": "A province is the board of one game, with its cities.",
    "rating": "In training, an army's rating is its mean lead in points over four scripts, with 10 "
    "more for a win and 10 fewer for a loss. On the ladder it is an Elo rating.",
    "network": "A neural network turns what an agent senses into a move, by weighted sums.",
    "weight": "A weight is one number in a network. It says how hard one unit pushes another.",
    "neuron": "A neuron, or unit, adds up the signals that reach it and passes the result on.",
    "hidden unit": "A hidden unit is a neuron between a network's senses and its moves.",
    "population": "A population is all the networks that compete and breed in one run.",
    "generation": "In a generation all networks play, and then the better ones have children.",
    "mutat": "A mutation is a small random change to a child's network.",
    "species": "A species is a group of similar networks. It shelters new ideas for a while.",
    "fitness": "Fitness is how well a member has done so far. The fitter are more likely to breed.",
    "champion": "The champion is the best network that a run has found so far.",
    "validation": "Validation games are kept apart from training, and choose the champion.",
    "score": "In Legion the score is the share that is lost to pillage, so lower is better. "
    "Elsewhere it is the reward, so higher is better.",
    "test score": "The test score is the mean of 31 fixed games, which choose nothing.",
    "episode": "An episode is one game, or one life in a world, from its start to its end.",
    "tick": "A tick is one step of a world's clock.",
    "seed": "A seed is a number that fixes all chance, so the same seed gives the same result.",
    "views": "A view is the board turned or mirrored. A hexagon has 12, and each gets a vote.",
    "virtual bagging": "In virtual bagging, one network looks at several views, and they vote.",
    "DVB": "In discrete virtual bagging (DVB), each view has one vote for its favourite move.",
    "CVB": "In continuous virtual bagging (CVB), the views' ratings of all moves are summed.",
    "ESP": "ESP, or Enforced Sub-Populations, evolves each neuron in a population of its own.",
    "rtNEAT": "rtNEAT, or real-time NEAT, keeps replacing the worst network with a child of better "
    "ones. Children can grow new units and links.",
    "Q-learn": "Q-learning adjusts a network during its life, toward the rewards that it gets.",
    "QwALR": "QwALR is Q-learning with an adaptive learning rate, which rises after bad rewards.",
    "learning rate": "The learning rate is how much one experience changes a network.",
    "looks ahead": "With look-ahead, a legion tries its moves in imagined futures before it moves.",
    "gradient": "Gradient learning works out how each weight should change. It is not evolution.",
}
_HEADWORDS = {"mutat": "mutation", "Q-learn": "Q-learning", "looks ahead": "look-ahead"}
_MOST = 3
_PATTERN = re.compile(rf"\b({'|'.join(TERMS)})", re.IGNORECASE)
_BY_LOWER_CASE = {term.lower(): sentence for term, sentence in TERMS.items()}


def page() -> str:
    """The manual's glossary. `python -m game.glossary` prints it."""
    terms = {_HEADWORDS.get(term, term): sentence for term, sentence in TERMS.items()}
    rows = "".join(f"| {term} | {terms[term]} |\n" for term in sorted(terms, key=str.lower))
    return (
        "# Glossary\n\nThe window shows these same sentences when you rest the mouse on a word.\n\n"
        f"| Word | Meaning |\n| --- | --- |\n{rows}"
    )


@functools.lru_cache(maxsize=16)
def explain(text: str) -> list[str]:
    """The sentences for the terms in a text, the most technical first."""
    found = {term.lower() for term in _PATTERN.findall(text)}
    return [_BY_LOWER_CASE[term] for term in reversed(_BY_LOWER_CASE) if term in found][:_MOST]


if __name__ == "__main__":
    print(page(), end="")
