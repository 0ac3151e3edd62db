"""Games as plain values, and random games with every kind of note."""

from arena.library.reading import ReadingProblem, read_pasted
from engines.position import Outcome, Side
from engines.records.annotated import AnnotatedGame

WORDS = ["good", "Zoë", '"so"', "[Event", '"x"]', "%", "1-0", "(a)", "e4", ";", "\\", "$1", "#", "♞", "x" * 90, "*"]
NAMES = ["Ada", 'O\'Neil "Bo"]', "Müller, J.", "C:\\bots\\", "=SUM(A1)", "<b>"]


def read(text, preferred=None):
    found = list(read_pasted(text, preferred))
    return [each for each in found if isinstance(each, AnnotatedGame)], [
        p for p in found if isinstance(p, ReadingProblem)
    ]


def only_game(text, preferred=None):
    (game,), problems = read(text, preferred)
    assert problems == []
    return game


def tree_of(game):
    nodes = [(n.move, len(n.children), n.comment, n.preface, n.readout, n.glyphs) for n in game.root.walk()]
    return str(game.start), nodes


def whole(game):
    return tree_of(game), game.names, game.tags, game.outcome


def random_line(rng, node, plies):
    while plies and (moves := node.position.legal_moves()):
        node, plies = node.play(rng.choice(moves)), plies - 1
    return node


def random_game(rng, game, plies=40, notes=True):
    start = game.start()
    if rng.random() < 0.3:
        start = game.start(str(random_line(rng, AnnotatedGame.of_moves(start).root, 3).position))
    result = AnnotatedGame.of_moves(start)
    end = random_line(rng, result.root, rng.randrange(plies))
    result.outcome = end.position.outcome() or rng.choice(
        [None, Outcome(Side.FIRST, "resignation"), Outcome(Side.SECOND, "timeout"), Outcome(None, "agreement")]
    )
    result.tags = {"Event": "Cup ü", "Date": "2024.03.17"}
    result.names = {side: rng.choice(NAMES if notes else NAMES[:1]) for side in Side}
    if not notes:
        return result
    for _ in range(rng.randrange(6)):
        if branchable := [node for node in result.root.walk() if node.children]:
            random_line(rng, rng.choice(branchable), rng.randrange(1, 5))

    def sentence():
        return " ".join(["So", *rng.choices(WORDS, k=rng.randrange(20))]) + rng.choice(["", "\nAnd so on."])

    for node in result.root.walk():
        if rng.random() < 0.2:
            node.comment = sentence()
        if node.parent:
            node.glyphs = tuple(rng.sample(range(1, 200), rng.choice([0, 0, 0, 1, 2])))
            node.readout = rng.choice(["", "", "book", "+0.13/12 0.290s", "[%clk 0:03:00]", "-M4/9 1s [%emt 1]"])
            if node is not node.parent.children[0] and rng.random() < 0.5:
                node.preface = sentence()
    return result
