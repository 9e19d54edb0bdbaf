"""Ask a student's process for moves in a final, each within its time."""

import numpy as np

from ttt_data.game.rules import Boards, Floats
from ttt_data.game.text import board_texts
from ttt_data.grading.agent_process import AgentProcess, Stopped
from ttt_data.grading.agent_server import Reply
from ttt_data.grading.student_record import StudentRecord
from ttt_data.yours.agents.fresh_games import follows_answer

# What a ConnectX agent may spend on top of its move, when it is loaded anew for that move.
SPARE_SECONDS = 2  # to load, and to get ready
SPARE_MOVES = 2  # to be shown the opening, if it cannot begin after that


class RemoteAgent:
    """The grader's side of an agent that plays. A process that was stopped is started again."""

    def __init__(self, student: StudentRecord, process: AgentProcess) -> None:
        self._student = student
        self._process = process
        self._last_turn: tuple[Boards, Floats] | None = None  # its board, and its answer

    def warm_up(self) -> None:
        """Load the agent, and ask for a move that does not count: many get ready in their first."""
        self._student.note_reply(self._process.ask("load"))
        empty_board = self._process.settings.rules.empty()[0]
        self._keep_notes(self._process.ask("move", empty_board.tolist()))
        self._last_turn = None

    def ask(self, boards: Boards) -> Floats:
        """Return its probabilities, (boards, cells). A row is all 0 where it fails or is late."""
        return np.array([self._ask_for_move(board) for board in boards])

    def is_always_late(self, boards: Boards) -> bool:
        """Return whether it needs more than a move's time on each board, even with no loading."""
        for board in boards:
            if not self._process.is_running:
                self.warm_up()
            try:
                self._process.ask("think", board.tolist(), limit="move_time")
                return False
            except Stopped as stop:
                self._record_failure(board, str(stop))
        return True

    def _ask_for_move(self, board: Boards) -> Floats:
        try:
            if not self._process.is_running:  # it is new, or was stopped in an earlier game
                self.warm_up()
            spare = self._spare_seconds(board)
            reply = self._process.ask("move", board.tolist(), limit="move_time", spare=spare)
            self._keep_notes(reply)
            fault = reply["fault"] if "fault" in reply else f"failed ({reply['error']})"
        except Stopped as stop:
            fault = str(stop)
        except ValueError as error:
            self._process.close()
            fault = f"failed to load ({error})"

        if fault:
            self._record_failure(board, fault)
        answer = np.zeros(len(board)) if fault else np.array(reply["chances"])
        self._last_turn = (board.copy(), answer)
        return answer

    def _spare_seconds(self, board: Boards) -> float:
        """Return the time that it gets on top of a move's, if it is loaded anew for this board."""
        goes_on = self._last_turn is not None and follows_answer(*self._last_turn, board)
        if goes_on or not self._student.loads_anew:
            return 0
        return SPARE_SECONDS + SPARE_MOVES * self._process.settings.move_time

    def _keep_notes(self, reply: Reply) -> None:
        """Keep what a reply says of how a ConnectX agent would fare on Kaggle."""
        student = self._student
        student.loads_anew = reply.get("loads_anew", student.loads_anew)
        student.notes += [note for note in reply.get("kaggle", []) if note not in student.notes]

    def _record_failure(self, board: Boards, fault: str) -> None:
        [text] = board_texts(board[None])
        self._student.failures[text] = fault
