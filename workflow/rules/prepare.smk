rule clean:
    input:
        launch.inputs,
    output:
        launch.record("clean"),
    log:
        launch.log("clean"),
    run:
        launch.run("clean.py", output, log)


rule measure_cells:
    input:
        launch.inputs,
    output:
        launch.record("measure_cells"),
    log:
        launch.log("measure_cells"),
    run:
        launch.run("measure_cells.py", output, log)


rule split:
    input:
        launch.inputs,
    output:
        launch.record("split"),
    log:
        launch.log("split"),
    run:
        launch.run("split.py", output, log)
