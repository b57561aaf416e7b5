rule train_network:
    input:
        launch.inputs,
    output:
        launch.record("train_network"),
    log:
        launch.log("train_network"),
    benchmark:
        launch.timing("train_network")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("train.py", output, log, threads)


rule train_baseline:
    input:
        launch.inputs,
    output:
        launch.record("train_baseline"),
    log:
        launch.log("train_baseline"),
    benchmark:
        launch.timing("train_baseline")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("train.py", output, log, threads)


rule train_auto:
    input:
        launch.inputs,
    output:
        launch.record("train_auto"),
    log:
        launch.log("train_auto"),
    benchmark:
        launch.timing("train_auto")
    priority: 1  # The longest jobs must not start last.
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("train.py", output, log, threads)
