rule train_network:
    input:
        launch.inputs,
    output:
        launch.record("train_network"),
    log:
        launch.log("train_network"),
    shell:
        launch.command("train.py")


rule train_baseline:
    input:
        launch.inputs,
    output:
        launch.record("train_baseline"),
    log:
        launch.log("train_baseline"),
    shell:
        launch.command("train.py")
