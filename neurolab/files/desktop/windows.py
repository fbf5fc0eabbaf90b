"""A shortcut in the user's Start menu, and a file type in the user's part of the registry."""

import ctypes
import os
import sys
import tempfile
import uuid
import winreg
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from neurolab.core.errors import located
from neurolab.core.folders import data_folder
from neurolab.core.identity import WINDOWS_APPLICATION_ID
from neurolab.files.desktop.entries import RUN_TITLE, SUMMARY, DesktopEntry, File, icon_as

assert sys.platform == "win32"  # which tells mypy elsewhere to read no further

CLASSES = r"Software\Classes"
_FILE_TYPE = "neurolab.run"
_SHCNE_ASSOCCHANGED = 0x08000000

_CLSID_SHELL_LINK = uuid.UUID("00021401-0000-0000-c000-000000000046").bytes_le
_IID_SHELL_LINK = uuid.UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_IID_PERSIST_FILE = uuid.UUID("0000010b-0000-0000-c000-000000000046").bytes_le
_IID_PROPERTY_STORE = uuid.UUID("886d8eeb-8cf2-4446-8d02-cdba1dbdcf99").bytes_le
_PKEY_APP_USER_MODEL_ID = uuid.UUID("9f4c2855-9f79-4b39-a8d0-e1d42de1d5f3").bytes_le + b"\5\0\0\0"
_VT_LPWSTR = 31
_CLSCTX_INPROC_SERVER = 1
# Each method's place in its COM interface: IUnknown, IShellLinkW, IPersistFile, IPropertyStore.
_QUERY_INTERFACE, _RELEASE = 0, 2
_SET_DESCRIPTION, _SET_WORKING_DIRECTORY, _SET_ICON_LOCATION, _SET_PATH = 7, 9, 17, 20
_SAVE = 6
_SET_VALUE, _COMMIT = 6, 7


class _TextProperty(ctypes.Structure):
    """A PROPVARIANT that holds a string."""

    _fields_ = (
        ("kind", ctypes.c_ushort),
        ("reserved", ctypes.c_ushort * 3),
        ("text", ctypes.c_wchar_p),
        ("padding", ctypes.c_void_p),
    )


@dataclass(frozen=True)
class RegistryValue:
    """The default value of a key under the user's classes."""

    key: str
    text: str

    @property
    def name(self) -> str:
        return rf"HKEY_CURRENT_USER\{CLASSES}\{self.key}"

    @property
    def content(self) -> bytes:
        return os.fsencode(self.text)

    def read(self) -> bytes | None:
        with located(self.name), suppress(FileNotFoundError), self._open() as key:
            return os.fsencode(str(winreg.QueryValueEx(key, "")[0])) or None
        return None

    def write(self) -> None:
        path = rf"{CLASSES}\{self.key}"
        with located(self.name), winreg.CreateKey(winreg.HKEY_CURRENT_USER, path) as key:
            winreg.SetValueEx(key, "", 0, winreg.REG_SZ, self.text)

    def remove(self) -> None:
        """Delete the value, and every key above it that is left empty."""
        with located(self.name):
            with self._open(winreg.KEY_SET_VALUE) as key:
                winreg.DeleteValue(key, "")
            path = rf"{CLASSES}\{self.key}"
            while path != CLASSES and _is_empty(path):
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, path)
                path = path.rpartition("\\")[0]

    def _open(self, access: int = winreg.KEY_READ) -> winreg.HKEYType:
        return winreg.OpenKey(winreg.HKEY_CURRENT_USER, rf"{CLASSES}\{self.key}", 0, access)


def entries(launcher: Path) -> list[DesktopEntry]:
    icon = data_folder().absolute() / "neurolab.ico"
    menu = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs")
    program = str(launcher).replace("%", "%%")
    return [
        File(icon, icon_as("ICO")),
        File(menu / "neurolab.lnk", _shortcut(launcher, icon)),
        RegistryValue(_FILE_TYPE, RUN_TITLE),
        RegistryValue(rf"{_FILE_TYPE}\DefaultIcon", f'"{icon}",0'),
        RegistryValue(rf"{_FILE_TYPE}\shell\open\command", f'"{program}" "%1"'),
        RegistryValue(".nlrun", _FILE_TYPE),
    ]


def refresh() -> None:
    ctypes.windll.shell32.SHChangeNotify(_SHCNE_ASSOCCHANGED, 0, None, None)


def _is_empty(path: str) -> bool:
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
        subkeys, values, _ = winreg.QueryInfoKey(key)
    return subkeys == values == 0


def _shortcut(target: Path, icon: Path) -> bytes:
    """Return the bytes of a .lnk file, as Windows itself writes it."""
    link, file = ctypes.c_void_p(), ctypes.c_void_p()
    with located("Windows could not make a shortcut"), tempfile.TemporaryDirectory() as folder:
        ctypes.windll.ole32.CoInitialize(None)
        ctypes.oledll.ole32.CoCreateInstance(
            _CLSID_SHELL_LINK, None, _CLSCTX_INPROC_SERVER, _IID_SHELL_LINK, ctypes.byref(link)
        )
        _call(link, _SET_PATH, str(target))
        _call(link, _SET_DESCRIPTION, SUMMARY)
        _call(link, _SET_WORKING_DIRECTORY, str(Path.home()))
        _call(link, _SET_ICON_LOCATION, str(icon), 0)
        _set_application_id(link)
        _call(link, _QUERY_INTERFACE, _IID_PERSIST_FILE, ctypes.byref(file))
        path = Path(folder, "neurolab.lnk")
        _call(file, _SAVE, str(path), 0)
        _call(file, _RELEASE)
        _call(link, _RELEASE)
        return path.read_bytes()


def _set_application_id(link: ctypes.c_void_p) -> None:
    """Give a shortcut the window's id, so that the task bar treats them as one program."""
    properties, value = ctypes.c_void_p(), _TextProperty(_VT_LPWSTR, text=WINDOWS_APPLICATION_ID)
    _call(link, _QUERY_INTERFACE, _IID_PROPERTY_STORE, ctypes.byref(properties))
    _call(properties, _SET_VALUE, _PKEY_APP_USER_MODEL_ID, ctypes.byref(value))
    _call(properties, _COMMIT)
    _call(properties, _RELEASE)


def _call(interface: ctypes.c_void_p, method: int, *arguments: object) -> None:
    """Call a method of a COM interface. Raises OSError if it fails."""
    prototype = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * len(arguments))
    prototype(method, "method")(interface, *arguments)
