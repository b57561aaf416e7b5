from roughdx.jobs.run import SCRIPTS, with_sources

# `run` is the key of all studies together, and `display` that of the code that draws the report.
WHOLE, WHOLE_LOGS = "results/_whole/{run}/", "logs/_whole/{run}/"


studies_of = jobs.keys.studies_of


def reported(scope):
    return by_step(files for study in studies_of(scope) for one in REPORTED for files in one(study))


rule collect_facts:
    input:
        unpack(lambda w: reported(w.scope)),
    output:
        ledger=WHOLE + "collect_facts/{scope}/publish/provenance.json",
    log:
        WHOLE_LOGS + "collect_facts/{scope}.log",
    resources:
        **jobs.asking(lambda w: Needs()),
    run:
        jobs.script("collect_facts.py", locals())


rule bundle_scripts:
    output:
        vega="results/_whole/{display}/bundle_scripts/all/vega.js",
    log:
        "logs/_whole/{display}/bundle_scripts/all.log",
    resources:
        **jobs.asking(lambda w: Needs()),
    run:
        jobs.script("bundle_scripts.py", locals())


rule write_documents:
    input:
        unpack(lambda w: reported(f"{w.study}.alone")),
        cases=cases,
    output:
        names=RESULTS + "write_documents/all-{summary}_{display}/documents.json",
    log:
        LOGS + "write_documents/all-{summary}_{display}.log",
    resources:
        **jobs.asking(scoring),
    run:
        jobs.script("write_documents.py", locals())


rule render_report:
    input:
        facts=rules.collect_facts.output,
        scripts=rules.bundle_scripts.output,
    output:
        page=WHOLE + "render_report/{scope}-{display}/publish/report.html",
    log:
        WHOLE_LOGS + "render_report/{scope}-{display}.log",
    resources:
        **jobs.asking(lambda w: Needs()),
    run:
        jobs.script("render_report.py", locals())


# `study_<name>` goes to reports/preview/, so reports/ never mixes old numbers with new. With no
# output these rules always run. The files in reports/ are not outputs, because Snakemake deletes
# those before a job starts.
for name, scope in (
    {f"study_{one}": f"{one}.alone" for one in jobs.studies} | {"all": "all"}
).items():
    ends = jobs.result(rules.render_report, scope=scope) + [
        file
        for one in studies_of(scope)
        for file in jobs.result(rules.write_documents, one, display=jobs.keys.display)
    ]

    rule:
        name:
            name
        input:
            with_sources([*ends, *(file for files in reported(scope).values() for file in files)]),
        log:
            f"logs/publish-{name}.log",
        localrule: True
        params:
            # In a plain process: a run with nothing to do should not wait for the libraries.
            command=[sys.executable, "-P", SCRIPTS / "publish.py", scope, *ends],
        shell:
            "{params.command:q} 2>&1 | tee {log:q} >&2"
