from contextlib import ExitStack

from stream.cli import options
from stream.cli.evolve_outputs import EvolveOutputs
from stream.cli.messages import hush
from stream.cli.options import Changes, Seed
from stream.cli.salience_inputs import SalienceInputs


def evolve(
    photo: str,
    /,
    *,
    outputs: EvolveOutputs,
    generations: int | None = None,
    changes: Changes = (),
    seed: Seed = 0,
    cluster: str | None = None,
    inputs: SalienceInputs | None = None,
    quiet: bool = False,
) -> None:
    """Paint a photograph by a genetic algorithm. Ctrl-C keeps the best painting so far.

    Parameters
    ----------
    photo
        A picture file, or - (standard input).
    generations
        The most to breed; it stops sooner when gains fade. The default is 100, and 0 gives a loose painting at once.
    cluster
        The address of a dask scheduler, whose workers then judge the paintings.
    quiet
        Show no progress.
    """
    from cbmp.genetic.evolution import Evolution
    from cbmp.genetic.settings import GeneticSettings
    from cbmp.genetic.time_lapse import TimeLapse
    from stream.cli.cores import all_cores
    from stream.cli.fitness_bar import fitness_bar
    from stream.cluster.connection import Cluster
    from stream.cluster.population import ClusterFarm

    if quiet:
        hush()
    settings = GeneticSettings().changed(options.pairs(changes))
    settings = settings if generations is None else settings.changed({"generations": generations})
    inputs = inputs or SalienceInputs()
    write_all = outputs.open(inputs.names(photo))
    rgb, mask, model = inputs.read(photo)
    outputs.size_for((rgb.shape[1], rgb.shape[0]))

    with ExitStack() as stack:
        farm = None if cluster is None else ClusterFarm(stack.enter_context(Cluster(cluster)))
        executor = stack.enter_context(all_cores())
        evolution = Evolution(rgb, settings, seed, mask=mask, model=model, executor=executor, farm=farm)
        film = TimeLapse(evolution.best)
        try:
            with fitness_bar(evolution, quiet) as show:
                while not evolution.finished:
                    evolution.step()
                    if outputs.time_lapse:
                        film.add(evolution.best)
                    show()
        except KeyboardInterrupt:
            pass
        except Exception:
            if evolution.history:  # a cluster that fails half way loses nothing
                write_all(evolution, film)
            raise
    write_all(evolution, film)
