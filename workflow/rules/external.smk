rule read_external:
    input:
        launch.inputs,
    output:
        launch.record("read_external"),
    log:
        launch.log("read_external"),
    run:
        launch.run("read_external.py", output, log)


rule predict_external:
    input:
        launch.inputs,
    output:
        launch.record("predict_external"),
    log:
        launch.log("predict_external"),
    run:
        launch.run("predict_external.py", output, log)


rule score_external:
    input:
        launch.inputs,
    output:
        launch.record("score_external"),
    log:
        launch.log("score_external"),
    run:
        launch.run("score_external.py", output, log)
