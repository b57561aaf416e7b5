rule compare_networks:
    input:
        launch.inputs,
    output:
        launch.record("compare_networks"),
    log:
        launch.log("compare_networks"),
    run:
        launch.run("compare_networks.py", output, log)


rule compare_trainers:
    input:
        launch.inputs,
    output:
        launch.record("compare_trainers"),
    log:
        launch.log("compare_trainers"),
    run:
        launch.run("compare_trainers.py", output, log)


rule learning_curve:
    input:
        launch.inputs,
    output:
        launch.record("learning_curve"),
    log:
        launch.log("learning_curve"),
    run:
        launch.run("learning_curve.py", output, log)


rule rank_components:
    input:
        launch.inputs,
    output:
        launch.record("rank_components"),
    log:
        launch.log("rank_components"),
    run:
        launch.run("rank_components.py", output, log)


rule score_ranking:
    input:
        launch.inputs,
    output:
        launch.record("score_ranking"),
    log:
        launch.log("score_ranking"),
    run:
        launch.run("score_ranking.py", output, log)
