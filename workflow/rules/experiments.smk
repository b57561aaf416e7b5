rule compare_networks:
    input:
        launch.inputs,
    output:
        launch.record("compare_networks"),
    log:
        launch.log("compare_networks"),
    shell:
        launch.command("compare_networks.py")


rule compare_trainers:
    input:
        launch.inputs,
    output:
        launch.record("compare_trainers"),
    log:
        launch.log("compare_trainers"),
    shell:
        launch.command("compare_trainers.py")


rule learning_curve:
    input:
        launch.inputs,
    output:
        launch.record("learning_curve"),
    log:
        launch.log("learning_curve"),
    shell:
        launch.command("learning_curve.py")


rule rank_components:
    input:
        launch.inputs,
    output:
        launch.record("rank_components"),
    log:
        launch.log("rank_components"),
    shell:
        launch.command("rank_components.py")


rule score_ranking:
    input:
        launch.inputs,
    output:
        launch.record("score_ranking"),
    log:
        launch.log("score_ranking"),
    shell:
        launch.command("score_ranking.py")
