"""Model-written texts that few routers serve. They show what a router scores when nothing fits."""

from pathlib import Path

UNRELATED = tuple(Path(__file__).with_name("unrelated.txt").read_text(encoding="utf-8").splitlines()[1:])
"""The restraint judge counts how many of these get a route."""

BACKGROUND = (
    "the committee adjourned without reaching a decision",
    "why do some frogs change colour?",
    "my neighbour paints tiny portraits of horses",
    "basalt forms when lava cools quickly",
    "I never understood the offside rule, to be honest.",
    "who designed the first suspension bridge",
    "she folded the letter and put it in her coat",
    "explain the difference between a sonnet and an ode",
    "those shoes look far too small for him!",
    "how deep do oak roots grow",
    "the goalkeeper sneezed twice in 90 minutes",
    "could you knit a scarf out of seaweed, do you think?",
    "medieval monks copied books by hand",
    "purple elephants dream sideways",
    "is zero an even number",
    "grandfather kept bees behind the old barn for 30 years, and was never stung once",
    "tell me about the moons of neptune",
    "I think the second act dragged a little",
    "what do snails eat",
    "copper turns green in damp air",
    "please don't feed the swans",
    "a fair trial needs an impartial jury",
    "the toddler drew a dragon on the wall",
    "when was the saxophone invented?",
    "xkcvb nmwer",
    "qpwoeiru tyalskdj",
    "zzzz",
    "hjkl hjkl hjkl",
    "blorf snazzle wump",
    "7f3a 91bc 004e",
    "mnbv",
    "ooo aaa eee",
    "fjdksl;a 2849 ??",
    "grebnitz of the plomb",
    "vvvvvvvvvvvv",
    "r",
)


STRANGERS = BACKGROUND + UNRELATED
