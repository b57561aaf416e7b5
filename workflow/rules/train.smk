rule train_network:
    input:
        launch.inputs,
    output:
        launch.record("train_network"),
    log:
        launch.log("train_network"),
    run:
        launch.run("train.py", output, log)


rule train_baseline:
    input:
        launch.inputs,
    output:
        launch.record("train_baseline"),
    log:
        launch.log("train_baseline"),
    run:
        launch.run("train.py", output, log)


rule train_auto:
    input:
        launch.inputs,
    output:
        launch.record("train_auto"),
    log:
        launch.log("train_auto"),
    priority: 1  # The longest jobs must not start last.
    run:
        launch.run("train.py", output, log)
