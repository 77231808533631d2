"""Asks Snakemake, from Python, which jobs a study has, and runs none of them."""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from snakemake.api import SnakemakeApi
from snakemake.settings.enums import Quietness
from snakemake.settings.types import ConfigSettings, OutputSettings, ResourceSettings

from graphbandits.common.digests import SNAKEFILE
from graphbandits.config.yaml_files import check_yaml
from graphbandits.errors import UserError
from graphbandits.workflow.snakemake_link import LINKS, Link


def judged_study(configs: Sequence[Path]) -> Link:
    """Return the study of these configs, once its `judge.session` has looked at every output."""
    check_yaml(configs)
    output = OutputSettings(quiet={Quietness.ALL}, enable_file_logging=False)
    try:
        with SnakemakeApi(output) as api, redirect_stdout(io.StringIO()):
            workflow = api.workflow(
                ResourceSettings(cores=1), ConfigSettings(configfiles=configs), snakefile=SNAKEFILE
            )
            workflow.dag().printrulegraph()
    except SystemExit as ending:
        raise ending.__cause__ if isinstance(ending.__cause__, UserError) else ending from None
    return LINKS[0]
