"""Downloads from the model hub. The hub's own client starts again after an interruption, so this one resumes."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Generator, Mapping
from contextlib import closing, suppress
from pathlib import Path

import httpx
from tenacity import Retrying, retry_if_exception_type, retry_if_not_exception_type, stop_after_attempt

from assistant.errors import LeadlineError
from assistant.language.translation import Message
from assistant.models.building import building
from assistant.models.cache import Progress, cache_folder, silent
from assistant.models.gguf_files import parts_of
from assistant.models.waiting import Pace, in_bytes, locked, read_ahead, wait_for
from assistant.network import http_client

ATTEMPTS = 3
HASHED_AT_ONCE = 1 << 24
# Not the logs of its training, which a mirror may list and yet not hold.
MODEL_FILE = re.compile(
    r"(\d_\w{1,99}/)?(?=\w)[\w.-]{0,99}"
    r"((config|token|vocab|modules|index|template)\w{0,40}\.json|\.safetensors|\.jinja)"
)


class ModelUnavailable(LeadlineError):
    """The hub refused the model or could not be reached."""


class Tally:
    """Tells how far the files of one model have come. A size of 0 is one that the hub has not given."""

    def __init__(self, repo: str, sizes: Mapping[str, int], progress: Progress) -> None:
        self.repo, self.sizes, self.progress = repo, dict(sizes), progress
        self.held = {name: _held(download_folder(repo) / name) for name in sizes}
        self.received = 0
        self._pace = Pace()

    def tell(self, name: str) -> None:
        """Of the whole model where its size is known, and otherwise of this file."""
        is_known = all(self.sizes.values())
        names, label = (list(self.sizes), self.repo) if is_known else ([name], f"{self.repo}/{name}")
        held, total = (sum(amounts[each] for each in names) for amounts in (self.held, self.sizes))
        if not total:
            self.progress(Message("Downloading {}", label), None)
            return
        text = Message("Downloading {}: {} of {}", label, in_bytes(held), in_bytes(total))
        self.progress(self._pace.with_time_left(text, self.received, total - held), min(1.0, held / total))


def is_hub_name(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name))


def download_folder(repo: str) -> Path:
    return cache_folder("downloads", repo.replace("/", "--"))


def list_files(repo: str, progress: Progress = silent) -> dict[str, int]:
    """Each with its size, or with 0 where a mirror gives none."""

    def ask() -> dict[str, int]:
        with _client() as client:
            response = client.get(f"/api/models/{repo}", params={"blobs": "true"})
            _raise_if_refused(response, repo)
            return {entry["rfilename"]: int(entry.get("size") or 0) for entry in response.json()["siblings"]}

    try:
        return wait_for(ask, lambda: progress(Message("Asking the model hub for {}", repo), None))
    except (httpx.HTTPError, ValueError, KeyError) as error:
        raise _unreachable(repo, error) from error


def weights_among(files: Mapping[str, int]) -> dict[str, int]:
    return {name: size for name, size in files.items() if MODEL_FILE.fullmatch(name)}


def download_weights(repo: str, progress: Progress, check: Callable[[Path], None] | None = None) -> Path:
    """A folder with the repository's safetensors, configuration and tokenizer.

    `check` sees the folder before the safetensors come, and may raise to spare their download.
    """
    from huggingface_hub import try_to_load_from_cache

    # Someone who already has the model in the hub client's cache need not fetch it twice.
    known = try_to_load_from_cache(repo, "tokenizer.json")
    if isinstance(known, str) and _has_all_weights(Path(known).parent):
        return Path(known).parent
    tally = Tally(repo, weights_among(list_files(repo, progress)), progress)
    weights = [name for name in tally.sizes if name.endswith(".safetensors")]
    for name in sorted(set(tally.sizes) - set(weights)):
        _download(name, tally)
    if check:
        check(download_folder(repo))
    for name in weights:
        _download(name, tally)
    return download_folder(repo)


def _has_all_weights(folder: Path) -> bool:
    index = folder / "model.safetensors.index.json"
    names = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else ["model.safetensors"]
    return all((folder / name).exists() for name in set(names))


def weights_for_training(repo: str, progress: Progress) -> Path:
    """Kept apart from downloads, which are deleted once converted, and found again without the network."""
    kept = cache_folder("weights") / repo.replace("/", "--")
    with building(kept, repo, progress) as scratch:
        if scratch:
            shutil.copytree(download_weights(repo, progress), scratch)
            shutil.rmtree(download_folder(repo), ignore_errors=True)
    return kept


def download_gguf(repo: str, name: str, progress: Progress, sizes: Mapping[str, int]) -> Path:
    """With all its parts, which must lie in one folder."""
    from huggingface_hub import try_to_load_from_cache

    known = [try_to_load_from_cache(repo, part) for part in parts_of(name)]
    if all(isinstance(file, str) for file in known):
        return Path(str(known[0]))
    tally = Tally(repo, {part: sizes.get(part, 0) for part in parts_of(name)}, progress)
    first, *_ = (_download(part, tally) for part in parts_of(name))
    return first


def download_file(repo: str, name: str, progress: Progress) -> Path:
    return _download(name, Tally(repo, {name: 0}, progress))


def _download(name: str, tally: Tally) -> Path:
    target = download_folder(tally.repo) / name
    target.parent.mkdir(exist_ok=True)

    def watch_another() -> None:
        tally.held[name] = _held(target)
        tally.tell(name)

    with locked(target, watch_another):
        retrying = Retrying(
            retry=retry_if_exception_type(httpx.HTTPError)
            & retry_if_not_exception_type((httpx.ConnectError, httpx.ConnectTimeout)),
            stop=stop_after_attempt(ATTEMPTS),
            reraise=True,
        )
        try:
            while not target.exists():  # A transfer may also end by discarding what was held.
                retrying(_transfer, name, target, tally)
        except httpx.HTTPError as error:
            raise _unreachable(tally.repo, error) from error
    tally.held[name] = tally.sizes[name] = _held(target)
    return target


def _partial(target: Path) -> Path:
    return target.with_name(target.name + ".partial")


def _held(target: Path) -> int:
    for file in (_partial(target), target):  # In the order in which another process would rename it.
        with suppress(FileNotFoundError):
            return file.stat().st_size
    return 0


def _transfer(name: str, target: Path, tally: Tally) -> None:
    partial, stated = _partial(target), ""
    tally.held[name] = _held(target)
    arriving = read_ahead(_request(tally.repo, name, tally.held[name]), lambda: tally.tell(name))
    with closing(arriving), partial.open("ab") as file:
        for item in arriving:
            if isinstance(item, bytes):
                tally.held[name] += file.write(item)
                tally.received += len(item)
                tally.tell(name)
                continue
            if item.status_code != 206:
                tally.held[name] = file.truncate(0)
            if item.status_code == 416:  # What we held is no prefix of the file any more.
                return
            if length := int(item.headers.get("content-length", 0)):
                tally.sizes[name] = tally.held[name] + length
            # The hub names a large file's SHA-256 on the response that redirects to it.
            stated = (item.history or [item])[0].headers.get("x-linked-etag", "").strip('"')
    if len(stated) == 64 and _sha256(partial, tally) != stated:
        partial.unlink()
        raise ModelUnavailable(Message("{} of {} arrived damaged and was discarded. Try again.", name, tally.repo))
    partial.replace(target)


def _request(repo: str, name: str, start: int) -> Generator[httpx.Response | bytes, None, None]:
    """The response, and then its body in pieces."""
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with _client() as client, client.stream("GET", f"/{repo}/resolve/main/{name}", headers=headers) as response:
        if not (start and response.status_code == 416):
            _raise_if_refused(response, repo)
        yield response
        yield from response.iter_bytes()


def _sha256(path: Path, tally: Tally) -> str:
    digest, size = hashlib.sha256(), path.stat().st_size
    with path.open("rb") as file:
        while block := file.read(HASHED_AT_ONCE):
            digest.update(block)
            tally.progress(Message("Verifying the download of {}", tally.repo), file.tell() / size)
    return digest.hexdigest()


def _client() -> httpx.Client:
    from huggingface_hub import get_token

    client = http_client(timeout=float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", 30)), follow_redirects=True)
    client.base_url = httpx.URL(os.environ.get("HF_ENDPOINT", "https://huggingface.co"))
    if token := get_token():
        client.headers["Authorization"] = f"Bearer {token}"
    return client


def _raise_if_refused(response: httpx.Response, repo: str) -> None:
    if response.status_code in (401, 403, 404):
        raise ModelUnavailable(
            Message(
                "The model hub refused {} (HTTP {}). Check the name, or set HF_ENDPOINT to a mirror that has it.",
                repo,
                response.status_code,
            )
        )
    response.raise_for_status()


def _unreachable(repo: str, error: Exception) -> ModelUnavailable:
    return ModelUnavailable(
        Message(
            "{} could not be downloaded ({}). Check the connection, or set HF_ENDPOINT to a mirror; "
            "the download will carry on where it stopped.",
            repo,
            error,
        )
    )
