rule select_reduct:
    input:
        launch.inputs,
    output:
        launch.record("select_reduct"),
    log:
        launch.log("select_reduct"),
    shell:
        launch.command("select_reduct.py")


rule explain_reduct:
    input:
        launch.inputs,
    output:
        launch.record("explain_reduct"),
    log:
        launch.log("explain_reduct"),
    shell:
        launch.command("explain_reduct.py")


rule explain_rules:
    input:
        launch.inputs,
    output:
        launch.record("explain_rules"),
    log:
        launch.log("explain_rules"),
    shell:
        launch.command("explain_rules.py")
