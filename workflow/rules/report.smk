rule collect_facts:
    input:
        launch.inputs,
    output:
        launch.record("collect_facts"),
    log:
        launch.log("collect_facts"),
    benchmark:
        launch.timing("collect_facts")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("collect_facts.py", output, log, threads)


rule bundle_scripts:
    input:
        launch.inputs,
    output:
        launch.record("bundle_scripts"),
    log:
        launch.log("bundle_scripts"),
    benchmark:
        launch.timing("bundle_scripts")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("bundle_scripts.py", output, log, threads)


rule draw_figures:
    input:
        launch.inputs,
    output:
        launch.record("draw_figures"),
    log:
        launch.log("draw_figures"),
    benchmark:
        launch.timing("draw_figures")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("draw_figures.py", output, log, threads)


rule render_report:
    input:
        launch.inputs,
    output:
        launch.record("render_report"),
    log:
        launch.log("render_report"),
    benchmark:
        launch.timing("render_report")
    threads: launch.threads
    resources:
        mem_mb=launch.megabytes,
        runtime=launch.minutes,
    run:
        launch.run("render_report.py", output, log, threads)


for study in launch.plan.previews:

    # One study alone. It goes to reports/preview/, so reports/ never mixes old numbers with new.
    rule:
        name:
            f"study_{study}"
        input:
            launch.targets(study),
        log:
            f"logs/preview-{study}.log",
        localrule: True
        shell:
            launch.publishing(study)
