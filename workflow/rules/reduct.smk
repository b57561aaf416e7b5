rule select_reduct:
    input:
        launch.inputs,
    output:
        launch.record("select_reduct"),
    log:
        launch.log("select_reduct"),
    benchmark:
        launch.timing("select_reduct")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("select_reduct.py", output, log, threads)


rule explain_reduct:
    input:
        launch.inputs,
    output:
        launch.record("explain_reduct"),
    log:
        launch.log("explain_reduct"),
    benchmark:
        launch.timing("explain_reduct")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("explain_reduct.py", output, log, threads)


rule explain_rules:
    input:
        launch.inputs,
    output:
        launch.record("explain_rules"),
    log:
        launch.log("explain_rules"),
    benchmark:
        launch.timing("explain_rules")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("explain_rules.py", output, log, threads)
