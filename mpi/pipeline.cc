#include "ndfft/mpi/pipeline.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "ndfft/mpi/geometry.h"
#include "ndfft/mpi/view.h"
#include "ndfft/mpi/whole_runner.h"
#include "ndfft/runtime/allocator.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::mpi {
namespace {

// Enough for a GPU's widest loads.
constexpr size_t kParcelAlignment = 16;

size_t RoundUp(size_t bytes, size_t step = Allocator::kAlignment) {
  return (bytes + step - 1) / step * step;
}

// In turn t of a phase, chunk t is gathered and chunk t - 2 is scattered while
// chunk t - 1 is transformed.
constexpr int64_t kTransformLag = 1;
constexpr int64_t kScatterLag = 2;

const Chunk* ChunkAt(const Phase& phase, int64_t index) {
  return index >= 0 && index < std::ssize(phase.chunks) ? &phase.chunks[index]
                                                        : nullptr;
}

size_t StagingBytes(const Exchange& exchange, DType dtype) {
  size_t bytes = 0;
  for (const auto* messages : {&exchange.sends, &exchange.receives}) {
    for (const Message& message : *messages) {
      bytes += RoundUp(Bytes(message.box, dtype), kParcelAlignment);
    }
  }
  return bytes;
}

// Room for every message of a turn, as the caller's strides are not yet known.
size_t StagingBytes(const Phase& phase) {
  size_t gathered = 0;
  size_t scattered = 0;
  for (const Chunk& chunk : phase.chunks) {
    gathered =
        std::max(gathered, StagingBytes(chunk.gather, phase.source.dtype));
    scattered =
        std::max(scattered, StagingBytes(chunk.scatter, phase.target.dtype));
  }
  return RoundUp(gathered + scattered);
}

std::string ExplainExchange(const Phase& phase, Exchange Chunk::* which,
                            DType dtype) {
  int64_t sent = 0;
  int64_t received = 0;
  size_t messages = 0;
  std::set<int> peers;
  for (const Chunk& chunk : phase.chunks) {
    const Exchange& exchange = chunk.*which;
    messages += exchange.sends.size();
    for (const Message& message : exchange.sends) {
      sent += Bytes(message.box, dtype);
      peers.insert(message.peer);
    }
    for (const Message& message : exchange.receives) {
      received += Bytes(message.box, dtype);
    }
  }
  return absl::StrFormat(
      "exchange: sends %d bytes in %d messages to %d ranks, receives %d\n",
      sent, messages, peers.size(), received);
}

}  // namespace

// One run of one phase of Flow::kChunked.
class Pipeline::Runner {
 public:
  Runner(const Pipeline& pipeline, const Step& step, const Tensor& input,
         const Tensor& output, std::byte* workspace)
      : transport_(*pipeline.transport_),
        step_(step),
        phase_(step.phase),
        stream_(input.stream()),
        workspace_(workspace),
        staging_(pipeline.staging_ != nullptr
                     ? static_cast<std::byte*>(pipeline.staging_.get())
                     : workspace + step.staging_offset) {
    const auto view = [&](const Operand& operand) {
      return operand.place == Place::kScratch
                 ? View::RowMajor(operand.dtype, operand.held, workspace)
                 : View::Of(operand.place == Place::kInput ? input : output,
                            operand.held);
    };
    source_ = view(phase_.source);
    target_ = view(phase_.target);
  }

  absl::Status Run() {
    for (int64_t turn = 0; turn < std::ssize(phase_.chunks) + kScatterLag;
         ++turn) {
      Turn(turn);
    }
    return status_;
  }

 private:
  void Turn(int64_t turn) {
    round_ = {};
    unpacks_.clear();
    staged_bytes_ = 0;
    if (const Chunk* chunk = ChunkAt(phase_, turn); chunk && phase_.gathers) {
      const View buffer = Loaded(turn);
      if (phase_.pads && !IsEmpty(buffer.box)) {
        status_.Update(Zero(stream_, buffer));
      }
      Add(chunk->gather, source_, buffer);
    }
    if (const Chunk* chunk = ChunkAt(phase_, turn - kScatterLag);
        chunk && phase_.scatters) {
      Add(chunk->scatter, Stored(turn - kScatterLag), target_);
    }
    const bool travels = !round_.sends.empty() || !round_.receives.empty();
    if (travels) status_.Update(transport_.Start(stream_, round_));
    Transform(turn - kTransformLag);
    if (travels) status_.Update(transport_.Finish(stream_));
    for (const auto& [from, to] : unpacks_) Move(from, to);
  }

  void Transform(int64_t index) {
    const Chunk* chunk = ChunkAt(phase_, index);
    if (chunk == nullptr || IsEmpty(chunk->loaded) || !status_.ok()) return;
    const View from = Loaded(index);
    const View to = Stored(index);
    for (const Box& box : chunk->gather.kept) {
      Move(source_.Sub(box), from.Sub(box));
    }
    status_.Update(step_.pass.Run(
        stream_, from, to,
        {workspace_ + step_.pass_offset, step_.pass.workspace_bytes()}));
    for (const Box& box : chunk->scatter.kept) {
      Move(to.Sub(box), target_.Sub(box));
    }
  }

  void Add(const Exchange& exchange, const View& from, const View& to) {
    for (const auto& [peer, box] : exchange.sends) {
      const View view = from.Sub(box);
      const View sent = Staged(view);
      if (sent.data != view.data) Move(view, sent);
      round_.sends.push_back({peer, sent});
    }
    for (const auto& [peer, box] : exchange.receives) {
      const View view = to.Sub(box);
      const View received = Staged(view);
      if (received.data != view.data) unpacks_.emplace_back(received, view);
      round_.receives.push_back({peer, received});
    }
  }

  // `view` if the transport can take it, or else a place in staging memory.
  View Staged(const View& view) {
    const Staging staging = transport_.staging();
    if (staging == Staging::kNone ||
        (staging == Staging::kStrided && view.IsRowMajor())) {
      return view;
    }
    std::byte* const data = staging_ + staged_bytes_;
    staged_bytes_ += RoundUp(Bytes(view.box, view.dtype), kParcelAlignment);
    return View::RowMajor(view.dtype, view.box, data);
  }

  void Move(const View& from, const View& to) {
    status_.Update(Copy(stream_, from, to));
  }

  View Loaded(int64_t index) const {
    const Box& box = phase_.chunks[index].loaded;
    if (!phase_.gathers) return source_.Sub(box);
    return View::RowMajor(source_.dtype, box, Slot(step_.loaded, index));
  }

  View Stored(int64_t index) const {
    const Box& box = phase_.chunks[index].stored;
    if (!phase_.scatters) return target_.Sub(box);
    return View::RowMajor(target_.dtype, box, Slot(step_.stored, index));
  }

  std::byte* Slot(const Ring& ring, int64_t index) const {
    return workspace_ + ring.offset + index % 2 * ring.slot_bytes;
  }

  Transport& transport_;
  const Step& step_;
  const Phase& phase_;
  const Stream& stream_;
  std::byte* const workspace_;
  std::byte* const staging_;
  View source_;
  View target_;
  absl::Status status_;

  // Of the current turn.
  Round round_;
  std::vector<std::pair<View, View>> unpacks_;
  size_t staged_bytes_ = 0;
};

absl::StatusOr<Pipeline> Pipeline::Create(Device device, const Problem& problem,
                                          const Route& route, int rank,
                                          std::shared_ptr<Transport> transport,
                                          const Granularity& granularity,
                                          Flow flow) {
  Pipeline pipeline;
  pipeline.flow_ = flow;
  pipeline.share_bytes_ =
      RoundUp(ShareBytes(problem, route, rank, granularity,
                         transport->staging() != Staging::kNone));
  pipeline.transport_ = std::move(transport);
  for (Phase& phase : Schedule(problem, route, rank, granularity, flow)) {
    NDFFT_ASSIGN_OR_RETURN(LocalPass pass,
                           LocalPass::Create(device, problem, phase));
    pipeline.steps_.push_back({std::move(phase), std::move(pass)});
  }
  const Box& box = pipeline.output_ = problem.output.boxes[rank];
  pipeline.zeroes_output_ =
      !IsEmpty(box) &&
      (pipeline.steps_.empty() || Intersect(box, problem.output.used) != box);
  NDFFT_RETURN_IF_ERROR(flow == Flow::kChunked ? pipeline.AssignChunkedMemory()
                                               : pipeline.AssignWholeMemory());
  return pipeline;
}

absl::Status Pipeline::AssignChunkedMemory() {
  size_t array_bytes = 0;
  size_t staging_bytes = 0;
  for (const Step& step : steps_) {
    const Operand& target = step.phase.target;
    if (target.place == Place::kScratch) {
      array_bytes = RoundUp(Bytes(target.held, target.dtype));
    }
    if (transport_->staging() != Staging::kNone) {
      staging_bytes = std::max(staging_bytes, StagingBytes(step.phase));
    }
  }
  if (staging_bytes != 0) {
    NDFFT_ASSIGN_OR_RETURN(staging_,
                           transport_->AllocateStaging(staging_bytes));
  }
  for (Step& step : steps_) {
    const Phase& phase = step.phase;
    size_t end = array_bytes;
    // The first chunk is the largest.
    const auto ring = [&](Box Chunk::* box, DType dtype) {
      const Ring result = {end, RoundUp(Bytes(phase.chunks[0].*box, dtype))};
      end += result.slot_bytes;
      if (phase.chunks.size() > 1 && !IsEmpty(phase.chunks[1].*box)) {
        end += result.slot_bytes;
      }
      return result;
    };
    if (phase.gathers) step.loaded = ring(&Chunk::loaded, phase.source.dtype);
    if (phase.scatters) step.stored = ring(&Chunk::stored, phase.target.dtype);
    step.staging_offset = end;
    if (staging_bytes != 0 && staging_ == nullptr) end += StagingBytes(phase);
    step.pass_offset = end;
    workspace_bytes_ =
        std::max(workspace_bytes_, end + step.pass.workspace_bytes());
  }
  return absl::OkStatus();
}

absl::Status Pipeline::AssignWholeMemory() {
  for (const Step& step : steps_) {
    workspace_bytes_ = std::max(workspace_bytes_,
                                2 * share_bytes_ + step.pass.workspace_bytes());
  }
  if (share_bytes_ != 0 && transport_->staging() != Staging::kNone) {
    NDFFT_ASSIGN_OR_RETURN(staging_,
                           transport_->AllocateStaging(2 * share_bytes_));
  }
  return absl::OkStatus();
}

size_t Pipeline::excess_bytes() const {
  return workspace_bytes_ - std::min(workspace_bytes_, 2 * share_bytes_);
}

absl::Status Pipeline::RunChunked(const Tensor& input, const Tensor& output,
                                  std::byte* workspace) const {
  absl::Status status;
  for (const Step& step : steps_) {
    status.Update(Runner(*this, step, input, output, workspace).Run());
  }
  return status;
}

absl::Status Pipeline::RunWhole(const Tensor& input, const Tensor& output,
                                std::byte* workspace) const {
  absl::Status status;
  if (steps_.empty()) return status;
  WholeRunner runner(
      *transport_, View::Of(input, steps_[0].phase.source.held), output,
      {workspace, share_bytes_, static_cast<std::byte*>(staging_.get())});
  for (const Step& step : steps_) {
    status.Update(runner.Run(step.phase, step.pass));
  }
  return status;
}

absl::Status Pipeline::Run(const Tensor& input, const Tensor& output,
                           std::byte* workspace) const {
  absl::Status status;
  if (zeroes_output_) status = Zero(output.stream(), View::Of(output, output_));
  status.Update(flow_ == Flow::kChunked ? RunChunked(input, output, workspace)
                                        : RunWhole(input, output, workspace));
  // The plan's own staging memory is not ordered by any stream.
  if (staging_ != nullptr) status.Update(input.stream().Synchronize());
  return status;
}

std::string Pipeline::Explain() const {
  std::string text = absl::StrFormat("transport: %s\n", transport_->name());
  for (const Step& step : steps_) {
    const Phase& phase = step.phase;
    if (phase.gathers) {
      text += ExplainExchange(phase, &Chunk::gather, phase.source.dtype);
    }
    absl::StrAppendFormat(&text, "axes [%s]: %d chunks of up to %v[%s]\n",
                          absl::StrJoin(phase.axes, ", "), phase.chunks.size(),
                          phase.source.dtype,
                          absl::StrJoin(phase.chunks[0].loaded.shape, ", "));
    const std::string local = step.pass.Explain();
    for (const auto line : absl::StrSplit(local, '\n', absl::SkipEmpty())) {
      absl::StrAppendFormat(&text, "  %s\n", line);
    }
    if (phase.scatters) {
      text += ExplainExchange(phase, &Chunk::scatter, phase.target.dtype);
    }
  }
  return text;
}

}  // namespace ndfft::mpi
