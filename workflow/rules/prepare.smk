rule clean:
    input:
        launch.inputs,
    output:
        launch.record("clean"),
    log:
        launch.log("clean"),
    shell:
        launch.command("clean.py")


rule measure_cells:
    input:
        launch.inputs,
    output:
        launch.record("measure_cells"),
    log:
        launch.log("measure_cells"),
    shell:
        launch.command("measure_cells.py")


rule split:
    input:
        launch.inputs,
    output:
        launch.record("split"),
    log:
        launch.log("split"),
    shell:
        launch.command("split.py")
