rule score_cv:
    input:
        launch.inputs,
    output:
        launch.record("score_cv"),
    log:
        launch.log("score_cv"),
    benchmark:
        launch.timing("score_cv")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("score_cv.py", output, log, threads)


rule score_holdout:
    input:
        launch.inputs,
    output:
        launch.record("score_holdout"),
    log:
        launch.log("score_holdout"),
    benchmark:
        launch.timing("score_holdout")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("score_holdout.py", output, log, threads)


rule judge_claims:
    input:
        launch.inputs,
    output:
        launch.record("judge_claims"),
    log:
        launch.log("judge_claims"),
    benchmark:
        launch.timing("judge_claims")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("judge_claims.py", output, log, threads)


rule score_use:
    input:
        launch.inputs,
    output:
        launch.record("score_use"),
    log:
        launch.log("score_use"),
    benchmark:
        launch.timing("score_use")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("score_use.py", output, log, threads)


rule write_methods:
    input:
        launch.inputs,
    output:
        launch.record("write_methods"),
    log:
        launch.log("write_methods"),
    benchmark:
        launch.timing("write_methods")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("write_methods.py", output, log, threads)
