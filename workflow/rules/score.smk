rule score_cv:
    input:
        launch.inputs,
    output:
        launch.record("score_cv"),
    log:
        launch.log("score_cv"),
    shell:
        launch.command("score_cv.py")


rule score_holdout:
    input:
        launch.inputs,
    output:
        launch.record("score_holdout"),
    log:
        launch.log("score_holdout"),
    shell:
        launch.command("score_holdout.py")


rule judge_claims:
    input:
        launch.inputs,
    output:
        launch.record("judge_claims"),
    log:
        launch.log("judge_claims"),
    shell:
        launch.command("judge_claims.py")
