rule select_reduct:
    input:
        launch.inputs,
    output:
        launch.record("select_reduct"),
    log:
        launch.log("select_reduct"),
    run:
        launch.run("select_reduct.py", output, log)


rule explain_reduct:
    input:
        launch.inputs,
    output:
        launch.record("explain_reduct"),
    log:
        launch.log("explain_reduct"),
    run:
        launch.run("explain_reduct.py", output, log)


rule explain_rules:
    input:
        launch.inputs,
    output:
        launch.record("explain_rules"),
    log:
        launch.log("explain_rules"),
    run:
        launch.run("explain_rules.py", output, log)
