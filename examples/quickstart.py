import pentad

game = pentad.Position("h8i9", rule="renju")
engine = pentad.Engine()
while not game.is_over:
    game.push(engine.analyse(game, nodes=2000).best_move)
print(game, game.result, sep="\n")
