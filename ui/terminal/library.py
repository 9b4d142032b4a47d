"""`add`, `search`, and the commands that manage the library and the ratings of sites."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ui.terminal.output import (
    AsJson,
    open_library,
    open_to_embed,
    open_workspace,
    print_json,
    print_result,
    progress,
    say,
)

if TYPE_CHECKING:
    from assistant.search.importing import ImportResult
    from assistant.service.workspace import Workspace

manage = typer.Typer(help="List, preview and delete documents and collections.", no_args_is_help=True)
ratings = typer.Typer(help="Override how far a site is trusted.", no_args_is_help=True)


def add(
    items: Annotated[list[str], typer.Argument(metavar="PATH_OR_URL...")],
    collection: Annotated[str, typer.Option(help="It is made if it is new.")] = "documents",
    watch: Annotated[bool, typer.Option("--watch", help="Keep the collection in step with these folders.")] = False,
) -> None:
    """Add files, folders and pages to the library."""
    workspace = open_to_embed()
    with progress() as report:
        result = workspace.watch(items, collection, report) if watch else workspace.add(items, collection, report)
    _finish_import(workspace, result)


def search(
    words: Annotated[list[str], typer.Argument(metavar="WORDS")],
    limit: Annotated[int, typer.Option("-k", min=1, max=1000, help="How many passages.")] = 5,
    collections: Annotated[list[str] | None, typer.Option("--collection", help="May be repeated.")] = None,
    as_json: AsJson = False,
) -> None:
    """Search the library, without the language model."""
    workspace = open_library()
    with progress() as report:
        hits = workspace.look_up(" ".join(words), collections or None, limit, report)
    if as_json:
        from assistant.export.record import passage_of

        print_json([passage_of(hit) for hit in hits])
        return
    for hit in hits:
        place = f"p. {hit.passage.page}" if hit.passage.page else hit.passage.place
        print_result(
            f"{', '.join(filter(None, [hit.document.file_name or hit.document.title, place]))}\n{hit.passage.text}\n"
        )
    if not hits:
        say("Nothing found. `leadline library list` shows what the library holds.")


@manage.command("list")
def list_(collection: Annotated[str | None, typer.Argument()] = None) -> None:
    """List the collections, or the documents of one."""
    workspace = open_workspace()
    catalogue = workspace.library.catalogue
    if collection:
        for document in catalogue.documents(catalogue.collection(collection).id):
            print_result(f"{document.id:>6}  {document.published or 'no date':<10}  {document.title}  {document.url}")
        return
    collections = [each for each in catalogue.collections() if each.kind != "dropped"]
    for each in collections:
        print_result(f"{each.name}  ({each.kind}, documents: {each.documents:,})")
    for watch in workspace.watcher.watches():
        is_away = workspace.watcher.is_away(watch)
        say(f"{watch.collection.name} follows {watch.folder}{', which is out of reach' * is_away}.")
    if outdated := sum(len(workspace.outdated(each)) for each in collections):
        say(f"An earlier release read {outdated:,} of the files. `leadline library reread` reads them better.")
    if not collections:
        say("The library is empty. `leadline add PATH` fills it.")


@manage.command()
def show(document: Annotated[int, typer.Argument(metavar="ID")]) -> None:
    """Print a document's text as it was read."""
    for passage in open_workspace().library.read(document):
        place = f"p. {passage.page}" if passage.page else passage.place
        print_result(f"{f'[{place}] ' if place else ''}{passage.text}\n")


@manage.command()
def delete(
    documents: Annotated[list[int] | None, typer.Argument(metavar="[ID]...")] = None,
    collection: Annotated[str | None, typer.Option(help="Delete this whole collection.")] = None,
) -> None:
    """Erase documents from the library. Your own files are not touched."""
    if bool(documents) == bool(collection):
        raise typer.BadParameter("Give either ids from `leadline library list NAME`, or --collection NAME.")
    workspace = open_workspace()
    workspace.delete_documents(documents or [], collection)
    say("Deleted.")
    if workspace.library.catalogue.without_vectors():
        say("Some documents are found by keyword only, until the app is opened or the next `leadline add`.")


@manage.command("set")
def set_(
    collection: str,
    public: Annotated[bool | None, typer.Option("--public/--private", help="May its words enter web queries?")] = None,
    authority: Annotated[str | None, typer.Option(help="From 0 to 1, or auto to rate each document.")] = None,
) -> None:
    """Change how a collection is treated."""
    from assistant.trust.authority import parse_score

    if public is None and authority is None:
        raise typer.BadParameter("Give --public, --private or --authority.")
    if public is not None:
        open_workspace().describe_collection(collection, kind="public" if public else "private")
    if authority is not None:
        open_workspace().describe_collection(
            collection, authority=None if authority == "auto" else parse_score(authority)
        )


@manage.command()
def reread(collection: Annotated[str | None, typer.Argument()] = None) -> None:
    """Read again the files that an earlier release read, and that are still there."""
    workspace, has_failed = open_workspace(), False
    for each in workspace.collections([collection] if collection else None):
        if files := list(map(str, workspace.outdated(each))):
            with progress() as report:
                result = workspace.add(files, each.name, report)
            has_failed |= _report_import(workspace, result)
    say("No file is left to read again." if not has_failed else "The others keep their earlier text.")
    raise typer.Exit(int(has_failed))


@manage.command()
def unwatch(folder: Path) -> None:
    """Stop following a folder. Its documents stay."""
    from assistant.system import user_path

    watcher = open_workspace().watcher
    if not (watches := [watch for watch in watcher.watches() if watch.folder == user_path(folder).resolve()]):
        raise typer.BadParameter(f"No collection follows {folder}. `leadline library list` shows those that are.")
    for watch in watches:
        watcher.unfollow(watch)


@manage.command()
def keep(run_id: Annotated[str, typer.Argument(metavar="RUN_ID")]) -> None:
    """Copy the web pages that a run cited into the library."""
    workspace = open_workspace()
    with progress() as report:
        result = workspace.keep_cited_pages(workspace.run(run_id), report)
    _finish_import(workspace, result)


@ratings.command("list")
def list_ratings() -> None:
    """List your ratings."""
    for site, score in open_workspace().ratings.everything().items():
        print_result(f"{site},{score:g}")


@ratings.command("set")
def set_rating(site: str, score: Annotated[str, typer.Argument(help="From 0 to 1, or auto to remove yours.")]) -> None:
    """Rate a site and its subdomains."""
    from assistant.language.addresses import site_name
    from assistant.trust.authority import parse_rating

    if score == "auto":
        open_workspace().ratings.remove(site_name(site))
    else:
        open_workspace().ratings.put(dict([parse_rating(site, score)]))


@ratings.command("import")
def import_ratings(file: Path) -> None:
    """Read a CSV with a site and a score on each line."""
    from assistant.reading.formats import file_bytes, naming
    from assistant.trust.authority import read_ratings

    with naming(file):
        found = read_ratings(file_bytes(file))
    open_workspace().ratings.put(found)
    say(f"Ratings imported: {len(found):,}.")


@ratings.command("public")
def public_ratings(
    on: Annotated[bool | None, typer.Option("--on/--off", help="--on downloads it, or renews it.")] = None,
) -> None:
    """Switch the public list of doubtful sites on or off, or say which it is."""
    from assistant.trust.public_list import CREDIT

    workspace = open_workspace()
    if on:
        workspace.download_public_ratings()
    elif on is not None:
        workspace.public_ratings.remove()
    count = len(workspace.public_ratings.everything())
    print_result(f"On: {count:,} sites." if count else "Off.")
    print_result(CREDIT)


def _finish_import(workspace: "Workspace", result: "ImportResult") -> None:
    if _report_import(workspace, result):
        raise typer.Exit(1)


def _report_import(workspace: "Workspace", result: "ImportResult") -> bool:
    """Says whether there were problems."""
    for problem in result.problems:
        say(problem, "red")
    with progress() as report:
        workspace.index(report)
    print_result(result.summary())
    return bool(result.problems)
