rule score_cv:
    input:
        launch.inputs,
    output:
        launch.record("score_cv"),
    log:
        launch.log("score_cv"),
    run:
        launch.run("score_cv.py", output, log)


rule score_holdout:
    input:
        launch.inputs,
    output:
        launch.record("score_holdout"),
    log:
        launch.log("score_holdout"),
    run:
        launch.run("score_holdout.py", output, log)


rule judge_claims:
    input:
        launch.inputs,
    output:
        launch.record("judge_claims"),
    log:
        launch.log("judge_claims"),
    run:
        launch.run("judge_claims.py", output, log)


rule score_use:
    input:
        launch.inputs,
    output:
        launch.record("score_use"),
    log:
        launch.log("score_use"),
    run:
        launch.run("score_use.py", output, log)


rule write_methods:
    input:
        launch.inputs,
    output:
        launch.record("write_methods"),
    log:
        launch.log("write_methods"),
    run:
        launch.run("write_methods.py", output, log)
