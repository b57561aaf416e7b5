rule clean:
    input:
        launch.inputs,
    output:
        launch.record("clean"),
    log:
        launch.log("clean"),
    benchmark:
        launch.timing("clean")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("clean.py", output, log, threads)


rule measure_cells:
    input:
        launch.inputs,
    output:
        launch.record("measure_cells"),
    log:
        launch.log("measure_cells"),
    benchmark:
        launch.timing("measure_cells")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("measure_cells.py", output, log, threads)


rule split:
    input:
        launch.inputs,
    output:
        launch.record("split"),
    log:
        launch.log("split"),
    benchmark:
        launch.timing("split")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("split.py", output, log, threads)
