#include "ndfft/mpi/whole_runner.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "ndfft/mpi/geometry.h"

namespace ndfft::mpi {
namespace {

// Lays boxes out one after another, with no gaps.
class Shelf {
 public:
  Shelf(DType dtype, std::byte* data) : dtype_(dtype), next_(data) {}

  View Add(const Box& box) {
    const View view = View::RowMajor(dtype_, box, next_);
    next_ += Bytes(box, dtype_);
    return view;
  }

  std::vector<Parcel> Add(const std::vector<Message>& messages) {
    std::vector<Parcel> parcels;
    parcels.reserve(messages.size());
    for (const auto& [peer, box] : messages) {
      parcels.push_back({peer, Add(box)});
    }
    return parcels;
  }

 private:
  DType dtype_;
  std::byte* next_;
};

std::vector<Parcel> ParcelsIn(const View& view,
                              const std::vector<Message>& messages) {
  std::vector<Parcel> parcels;
  parcels.reserve(messages.size());
  for (const auto& [peer, box] : messages) {
    parcels.push_back({peer, view.Sub(box)});
  }
  return parcels;
}

}  // namespace

WholeRunner::WholeRunner(Transport& transport, View input, const Tensor& output,
                         const Memory& memory)
    : transport_(transport),
      output_(output),
      stream_(output.stream()),
      memory_(memory),
      values_(std::move(input)),
      busy_(memory.workspace),
      spare_(memory.workspace + memory.buffer_bytes) {}

absl::Status WholeRunner::Run(const Phase& phase, const LocalPass& pass) {
  const Chunk& part = phase.chunks.front();
  if (phase.gathers) {
    Redistribute(part.gather, Spare(phase.source.dtype, part.loaded),
                 phase.pads && !IsEmpty(part.loaded));
  }
  if (phase.scatters) {
    Transform(pass, part, Spare(phase.target.dtype, part.stored));
    Redistribute(part.scatter, Target(phase.target), /*pads=*/false);
  } else {
    Transform(pass, part, Target(phase.target));
  }
  return status_;
}

void WholeRunner::Transform(const LocalPass& pass, const Chunk& part,
                            const View& to) {
  if (!IsEmpty(part.loaded) && status_.ok()) {
    status_ = pass.Run(
        stream_, values_.Sub(part.loaded), to.Sub(part.stored),
        {memory_.workspace + 2 * memory_.buffer_bytes, pass.workspace_bytes()});
  }
  Advance(to);
}

void WholeRunner::Redistribute(const Exchange& exchange, const View& to,
                               bool pads) {
  if (transport_.staging() == Staging::kNone) {
    SendDirectly(exchange, to, pads);
  } else {
    SendStaged(exchange, to, pads);
  }
  Advance(to);
}

void WholeRunner::SendDirectly(const Exchange& exchange, const View& to,
                               bool pads) {
  if (pads) status_.Update(Zero(stream_, to));
  Travel(
      {ParcelsIn(values_, exchange.sends), ParcelsIn(to, exchange.receives)});
  for (const Box& box : exchange.kept) Move(values_.Sub(box), to.Sub(box));
}

// Once the values are packed into the spare buffer, the busy one is free for
// what arrives. Once that is there, the spare one is free for the result.
void WholeRunner::SendStaged(const Exchange& exchange, const View& to,
                             bool pads) {
  Shelf leaving(to.dtype, spare_);
  Shelf arriving(to.dtype, busy_);
  Shelf apart(to.dtype, memory_.staging);
  const bool in_buffers = memory_.staging == nullptr;
  const Round round = {(in_buffers ? leaving : apart).Add(exchange.sends),
                       (in_buffers ? arriving : apart).Add(exchange.receives)};
  std::vector<std::pair<View, View>> kept;
  kept.reserve(exchange.kept.size());
  for (const Box& box : exchange.kept) {
    kept.emplace_back(leaving.Add(box), arriving.Add(box));
  }

  for (const auto& [peer, sent] : round.sends) {
    Move(values_.Sub(sent.box), sent);
  }
  for (const auto& [packed, _] : kept) Move(values_.Sub(packed.box), packed);

  Travel(round);
  for (const auto& [packed, arrived] : kept) Move(packed, arrived);

  if (pads) status_.Update(Zero(stream_, to));
  for (const auto& [peer, arrived] : round.receives) {
    Move(arrived, to.Sub(arrived.box));
  }
  for (const auto& [_, arrived] : kept) Move(arrived, to.Sub(arrived.box));
}

void WholeRunner::Travel(const Round& round) {
  if (round.sends.empty() && round.receives.empty()) return;
  status_.Update(transport_.Start(stream_, round));
  status_.Update(transport_.Finish(stream_));
}

void WholeRunner::Move(const View& from, const View& to) {
  status_.Update(Copy(stream_, from, to));
}

View WholeRunner::Spare(DType dtype, const Box& box) const {
  return View::RowMajor(dtype, box, spare_);
}

View WholeRunner::Target(const Operand& operand) const {
  return operand.place == Place::kOutput ? View::Of(output_, operand.held)
                                         : Spare(operand.dtype, operand.held);
}

void WholeRunner::Advance(const View& result) {
  values_ = result;
  std::swap(busy_, spare_);
}

}  // namespace ndfft::mpi
