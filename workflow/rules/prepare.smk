rule clean:
    input:
        launch.inputs,
    output:
        launch.record("clean"),
    log:
        launch.log("clean"),
    shell:
        launch.command("clean.py")


rule split:
    input:
        launch.inputs,
    output:
        launch.record("split"),
    log:
        launch.log("split"),
    shell:
        launch.command("split.py")
