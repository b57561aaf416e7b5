@REPORTED.append
def networks(study):
    return [jobs.result(rules.compare_networks, study)] if study.config.networks else []


rule compare_networks:
    input:
        unpack(lambda w: trained(study(w), study(w).config.networks.compared(study(w)))),
        cases=cases,
    output:
        facts=RESULTS + "compare_networks/all-{summary}/facts.json",
    log:
        LOGS + "compare_networks/all-{summary}.log",
    resources:
        **jobs.asking(scoring),
    params:
        networks=lambda w: study(w).setting("networks", without=("variants",)),
    run:
        jobs.script("compare_networks.py", locals())
