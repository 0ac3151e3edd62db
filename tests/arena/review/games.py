from arena import get_game
from engines.records.annotated import AnnotatedGame

SCHOLARS_MATE = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"
LOST_QUEEN = "e4 e5 Nf3 Qh4 Nxh4 Nc6"


def game_of(name, moves):
    return AnnotatedGame.of_position(get_game(name).start(moves))
