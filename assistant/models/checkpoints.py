"""A recurrent or hybrid model cannot drop its last tokens, so its state is copied at places to which it may return."""

import ctypes

import llama_cpp

KEPT = 8  # Each takes some tens of megabytes.
RECURRENT_PART = llama_cpp.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY


class Checkpoints:
    def __init__(self, context: llama_cpp.llama_context_p) -> None:
        self._context = context
        self._states: dict[int, ctypes.Array[ctypes.c_uint8]] = {}  # By the number of tokens read.

    def save(self, position: int) -> None:
        if position == 0 or position in self._states:
            return
        size = llama_cpp.llama_state_seq_get_size_ext(self._context, 0, RECURRENT_PART)
        state = (ctypes.c_uint8 * size)()
        if llama_cpp.llama_state_seq_get_data_ext(self._context, state, size, 0, RECURRENT_PART):
            self._states[position] = state
        if len(self._states) > KEPT:
            del self._states[sorted(self._states)[1]]  # The first is the end of the fixed prefix.

    def go_back(self, position: int) -> int:
        """Restores the last state at or before this position. Gives its position, or 0 if there is none."""
        self._states = {saved: state for saved, state in self._states.items() if saved <= position}
        if last := max(self._states, default=0):
            state = self._states[last]
            if llama_cpp.llama_state_seq_set_data_ext(self._context, state, len(state), 0, RECURRENT_PART):
                return last
        self._states.clear()
        return 0
