-- Runs in a headless Neovim, after the manual's configuration. It prints what it saw as JSON.
local function rules(buffer)
  return vim.tbl_map(function(diagnostic) return diagnostic.code end, vim.diagnostic.get(buffer))
end

local function wait(what, condition)
  assert(vim.wait(60000, condition, 50), "never happened: " .. what)
end

local seen = {}
vim.cmd.edit("src/a.cu")
wait("a diagnostic", function() return #rules(0) > 0 end)
seen.opened = rules(0)

vim.api.nvim_win_set_cursor(0, { 4, 10 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait("the fix", function() return #rules(0) == 0 end)
seen.fixed = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")

vim.cmd("CudaHygieneWorkspace")
wait("the workspace check", function() return #vim.fn.getqflist() > 0 end)
seen.listed = vim.tbl_map(function(item) return vim.fs.basename(vim.fn.bufname(item.bufnr)) end, vim.fn.getqflist())
io.stdout:write(vim.json.encode(seen))
