#include "gateway/access/rc/rc_rights.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

// So that the configuration fits the smallest clients.buffer_mb. The user may trade the others all the same.
constexpr std::size_t kMostAccountsListed = 10'000;

}  // namespace

// \2 begins a table, and \1 parts its cells.
std::string rc_rights(const oms::Directory& directory, oms::UserIndex user, const BrokerId& broker) {
  std::string text = "\2OmsPoIvList\nIvKey\1Rights\n";
  const oms::User& rights = directory[user];
  if (rights.all_accounts) text += "*\1x0\n";
  for (std::size_t i = 0, listed = 0;
       !rights.all_accounts && i < rights.accounts.size() && listed < kMostAccountsListed; ++i) {
    if (!rights.accounts[i]) continue;
    text += fmt::format("{}-{}\1x0\n", broker.view(), raw(directory.accounts()[i].id));
    ++listed;
  }
  // The client is given no rate to keep to, because it would hold back cancels too.
  return text + "\2OmsPoUserRights\nOrdTeams\1FcReqCount\1FcReqMS\1FcQryCount\1FcQryMS\1LgOut\n" +
         fmt::format("{0}0{0}0{0}0{0}0{0}\n", '\1');
}

}  // namespace ordergate::gateway
