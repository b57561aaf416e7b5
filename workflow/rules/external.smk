rule read_external:
    input:
        launch.inputs,
    output:
        launch.record("read_external"),
    log:
        launch.log("read_external"),
    benchmark:
        launch.timing("read_external")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("read_external.py", output, log, threads)


rule predict_external:
    input:
        launch.inputs,
    output:
        launch.record("predict_external"),
    log:
        launch.log("predict_external"),
    benchmark:
        launch.timing("predict_external")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("predict_external.py", output, log, threads)


rule score_external:
    input:
        launch.inputs,
    output:
        launch.record("score_external"),
    log:
        launch.log("score_external"),
    benchmark:
        launch.timing("score_external")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("score_external.py", output, log, threads)
