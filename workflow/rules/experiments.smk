rule compare_networks:
    input:
        launch.inputs,
    output:
        launch.record("compare_networks"),
    log:
        launch.log("compare_networks"),
    benchmark:
        launch.timing("compare_networks")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("compare_networks.py", output, log, threads)


rule compare_trainers:
    input:
        launch.inputs,
    output:
        launch.record("compare_trainers"),
    log:
        launch.log("compare_trainers"),
    benchmark:
        launch.timing("compare_trainers")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("compare_trainers.py", output, log, threads)


rule learning_curve:
    input:
        launch.inputs,
    output:
        launch.record("learning_curve"),
    log:
        launch.log("learning_curve"),
    benchmark:
        launch.timing("learning_curve")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("learning_curve.py", output, log, threads)


rule rank_components:
    input:
        launch.inputs,
    output:
        launch.record("rank_components"),
    log:
        launch.log("rank_components"),
    benchmark:
        launch.timing("rank_components")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("rank_components.py", output, log, threads)


rule score_ranking:
    input:
        launch.inputs,
    output:
        launch.record("score_ranking"),
    log:
        launch.log("score_ranking"),
    benchmark:
        launch.timing("score_ranking")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("score_ranking.py", output, log, threads)
