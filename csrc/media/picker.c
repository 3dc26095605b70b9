#include "media/picker.h"

/* The shot in eleven equal parts: the middle one first, and every prefix spread over the whole. */
enum { PARTS = 1 + MR_MAX_EXTRA_FRAMES };
static const int PART_ORDER[PARTS] = {5, 2, 8, 0, 10, 4, 7, 1, 9, 3, 6};

static bool sieve_wants(const mr_sieve *sieve) {
  return sieve->offered % ((size_t)1 << sieve->level) == 0;
}

static mr_status share(const mr_candidate *frame, mr_candidate *copy) {
  *copy = *frame;
  return mr_share_view(&frame->view, &copy->view);
}

static mr_status sieve_offer(mr_sieve *sieve, const mr_candidate *frame) {
  bool wanted = sieve_wants(sieve);
  sieve->offered++;
  if (!wanted) return MR_OK;
  if (sieve->count == MR_SIEVE_SIZE) {
    for (size_t i = 0; i < MR_SIEVE_SIZE / 2; i++) {
      mr_free_view(&sieve->kept[2 * i + 1].view);
      sieve->kept[i] = sieve->kept[2 * i];
    }
    sieve->count /= 2;
    sieve->level++;
  }
  return share(frame, &sieve->kept[sieve->count++]);
}

static void clear_sieve(mr_sieve *sieve) {
  for (size_t i = 0; i < sieve->count; i++) mr_free_view(&sieve->kept[i].view);
  sieve->count = sieve->offered = sieve->level = 0;
}

bool mr_picker_wants(const mr_picker *picker, bool intra) {
  return sieve_wants(&picker->any) || (intra && picker->extras && sieve_wants(&picker->intra));
}

mr_status mr_picker_offer(mr_picker *picker, const mr_candidate *frame) {
  if (frame->intra && picker->extras) MR_TRY(sieve_offer(&picker->intra, frame));
  return sieve_offer(&picker->any, frame);
}

mr_status mr_picker_set_key(mr_picker *picker, const mr_candidate *frame) {
  return share(frame, &picker->key);
}

/* The kept frame nearest to `target`, and nearer than `reach`, that is not yet chosen. */
static const mr_candidate *nearest(const mr_sieve *sieve, double target, double reach,
                                   const mr_candidate *const *chosen, size_t count) {
  const mr_candidate *best = NULL;
  for (const mr_candidate *frame = sieve->kept; frame < sieve->kept + sieve->count; frame++) {
    double distance = fabs((double)frame->number - target);
    bool available = distance < reach;
    for (size_t i = 0; i < count && available; i++) available = chosen[i]->number != frame->number;
    if (!available) continue;
    best = frame;
    reach = distance;
  }
  return best;
}

size_t mr_pick(const mr_picker *picker, const mr_candidate *out[1 + MR_MAX_EXTRA_FRAMES]) {
  double part = (double)picker->any.offered / PARTS, first = (double)picker->any.kept[0].number;
  size_t count = 0;
  if (picker->key.view.frame) out[count++] = &picker->key;
  for (; count <= picker->extras; count++) {
    double target = first + (PART_ORDER[count] + 0.5) * part - 0.5;
    out[count] = count ? nearest(&picker->intra, target, part, out, count) : NULL;
    if (!out[count]) out[count] = nearest(&picker->any, target, INFINITY, out, count);
    if (!out[count]) break;
  }
  return count;
}

void mr_clear_picker(mr_picker *picker) {
  mr_free_view(&picker->key.view);
  clear_sieve(&picker->any);
  clear_sieve(&picker->intra);
}
